package dev.tamis.engine.index;

import dev.tamis.engine.table.IntArrays;
import dev.tamis.engine.table.PersistentArray;
import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The keys that one message matched, in the two forms that are cheapest to come by: stretches of direct rows' keys, and
 * slots still to be looked up, of which the version may lack some. It is immutable.
 */
public final class MatchedKeys<K> {
    private final @Nullable Stretch stretches;
    private final int[] slots;
    private final PersistentArray<K> version;

    /** The first keys of a run, but for those at the erased positions. */
    @SuppressWarnings("ArrayRecordComponent") // Arrays that never change, shared on purpose.
    record Stretch(
            Object[] keys,
            int count,
            int[] erased,
            @Nullable Stretch next) {
        /** Returns where the keys after that many erased ones stop, at the next erased one or at the end. */
        int stop(int passed) {
            return passed < erased.length ? Math.min(erased[passed], count) : count;
        }
    }

    MatchedKeys(@Nullable Stretch stretches, int[] slots, PersistentArray<K> version) {
        this.stretches = stretches;
        this.slots = slots;
        this.version = version;
    }

    /** Returns just these keys of the version. */
    public static <K> MatchedKeys<K> of(Object[] keys, PersistentArray<K> version) {
        return new MatchedKeys<>(new Stretch(keys, keys.length, IntArrays.EMPTY, null), IntArrays.EMPTY, version);
    }

    @SuppressWarnings("unchecked")
    public void forEach(Consumer<? super K> action) {
        for (Stretch stretch = stretches; stretch != null; stretch = stretch.next()) {
            Object[] keys = stretch.keys();
            for (int start = 0, passed = 0; start < stretch.count(); passed++) {
                int stop = stretch.stop(passed);
                for (int row = start; row < stop; row++) {
                    action.accept((K) keys[row]);
                }
                start = stop + 1;
            }
        }
        for (int slot : slots) {
            K key = version.find(slot);
            if (key != null) {
                action.accept(key);
            }
        }
    }

    public int size() {
        int size = 0;
        for (Stretch stretch = stretches; stretch != null; stretch = stretch.next()) {
            int found = Arrays.binarySearch(stretch.erased(), stretch.count());
            size += stretch.count() - (found < 0 ? ~found : found);
        }
        for (int slot : slots) {
            size += version.has(slot) ? 1 : 0;
        }
        return size;
    }

    public Iterator<K> iterator() {
        return new Keys();
    }

    private final class Keys implements Iterator<K> {
        private @Nullable Stretch stretch = stretches;
        private int position;
        private int passed;
        private @Nullable K next = advance();

        @Override
        public boolean hasNext() {
            return next != null;
        }

        @Override
        public K next() {
            K key = next;
            if (key == null) {
                throw new NoSuchElementException();
            }
            next = advance();
            return key;
        }

        @SuppressWarnings("unchecked")
        private @Nullable K advance() {
            while (stretch != null) {
                if (position < stretch.stop(passed)) {
                    return (K) stretch.keys()[position++];
                }
                passed++;
                if (++position >= stretch.count()) {
                    stretch = stretch.next();
                    position = 0;
                    passed = 0;
                }
            }
            K key = null;
            while (key == null && position < slots.length) {
                key = version.find(slots[position++]);
            }
            return key;
        }
    }
}
