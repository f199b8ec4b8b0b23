package dev.tamis.engine.table;

import java.util.Arrays;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * An immutable array by id, in pages that successive versions share. Changing one element copies about 2 KB, however
 * many there are.
 */
public final class PersistentArray<E> {
    private static final int LEAF_BITS = 8;
    private static final int BRANCH_BITS = 7;
    private static final int LEAF_MASK = (1 << LEAF_BITS) - 1;
    private static final int BRANCH_MASK = (1 << BRANCH_BITS) - 1;
    private static final @Nullable Object[] EMPTY_LEAF = new Object[1 << LEAF_BITS];
    private static final Object[][] EMPTY_BRANCH =
            Collections.nCopies(1 << BRANCH_BITS, EMPTY_LEAF).toArray(Object[][]::new);

    private final Object[][][] root;

    private PersistentArray(Object[][][] root) {
        this.root = root;
    }

    public static <E> PersistentArray<E> empty() {
        return new PersistentArray<>(new Object[0][][]);
    }

    public boolean has(int id) {
        return leaf(root, id)[id & LEAF_MASK] != null;
    }

    /** Returns an element that is there. */
    @SuppressWarnings("unchecked")
    public E get(int id) {
        return (E) leaf(root, id)[id & LEAF_MASK];
    }

    @SuppressWarnings("unchecked")
    public @Nullable E find(int id) {
        return (E) leaf(root, id)[id & LEAF_MASK];
    }

    private static Object[][] branch(Object[][][] root, int id) {
        int index = id >>> (LEAF_BITS + BRANCH_BITS);
        return index < root.length ? root[index] : EMPTY_BRANCH;
    }

    private static Object[] leaf(Object[][][] root, int id) {
        return branch(root, id)[id >>> LEAF_BITS & BRANCH_MASK];
    }

    /** The next version in the making. It copies a page the first time that it writes to it. */
    public static final class Draft<E> {
        private PersistentArray<E> base = empty();
        private PersistentArray<E> next = base;

        /** Returns the elements as they are now. It stays in step with later changes until {@link #seal}. */
        public PersistentArray<E> view() {
            return next;
        }

        public void set(int id, @Nullable E element) {
            int top = id >>> (LEAF_BITS + BRANCH_BITS);
            if (next == base || top >= next.root.length) {
                Object[][][] grown = Arrays.copyOf(next.root, Math.max(next.root.length, top + 1));
                Arrays.fill(grown, next.root.length, grown.length, EMPTY_BRANCH);
                next = new PersistentArray<>(grown);
            }
            Object[][][] root = next.root;
            if (root[top] == branch(base.root, id)) {
                root[top] = root[top].clone();
            }
            @Nullable Object[] leaf = leaf(root, id);
            if (leaf == leaf(base.root, id)) {
                leaf = leaf.clone();
                root[top][id >>> LEAF_BITS & BRANCH_MASK] = leaf;
            }
            leaf[id & LEAF_MASK] = element;
        }

        /** Returns a version that no later change touches. */
        public PersistentArray<E> seal() {
            base = next;
            return base;
        }
    }
}
