package dev.tamis.engine.index;

import dev.tamis.engine.table.IntArrays;
import dev.tamis.engine.table.PersistentArray;
import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The keys that one message matched, in the forms that are cheapest to come by: stretches of direct rows' keys, marked keys of paths, and
 * slots still to be looked up, of which the version may lack some. It is immutable.
 */
public final class MatchedKeys<K> {
    private final @Nullable Stretch stretches;
    private final Marked marked;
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

    /** The keys whose bits are set, given the position and then the bits of each word that has any. */
    @SuppressWarnings("ArrayRecordComponent") // Likewise.
    record Marked(Object[] keys, long[] words) {
        static final Marked NONE = new Marked(new Object[0], new long[0]);
    }

    MatchedKeys(@Nullable Stretch stretches, Marked marked, int[] slots, PersistentArray<K> version) {
        this.marked = marked;
        this.stretches = stretches;
        this.slots = slots;
        this.version = version;
    }

    /** Returns just these keys of the version. */
    public static <K> MatchedKeys<K> of(Object[] keys, PersistentArray<K> version) {
        return new MatchedKeys<>(
                new Stretch(keys, keys.length, IntArrays.EMPTY, null), Marked.NONE, IntArrays.EMPTY, version);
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
        forEachMarked(action);
        for (int slot : slots) {
            K key = version.find(slot);
            if (key != null) {
                action.accept(key);
            }
        }
    }

    @SuppressWarnings("unchecked")
    private void forEachMarked(Consumer<? super K> action) {
        Object[] keys = marked.keys();
        long[] words = marked.words();
        for (int i = 0; i < words.length; i += 2) {
            int first = (int) words[i] * Long.SIZE;
            long bits = words[i + 1];
            // The JIT compiler unrolls a loop that counts, but not one that waits for the bits to run out.
            for (int left = Long.bitCount(bits); left > 0; left--) {
                action.accept((K) keys[first + Long.numberOfTrailingZeros(bits)]);
                bits &= bits - 1;
            }
        }
    }

    public int size() {
        int size = 0;
        for (Stretch stretch = stretches; stretch != null; stretch = stretch.next()) {
            int found = Arrays.binarySearch(stretch.erased(), stretch.count());
            size += stretch.count() - (found < 0 ? ~found : found);
        }
        for (int i = 1; i < marked.words().length; i += 2) {
            size += Long.bitCount(marked.words()[i]);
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
        private int word = -2;
        private long bits;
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
            if (bits == 0 && word + 2 < marked.words().length) {
                word += 2;
                bits = marked.words()[word + 1];
            }
            if (bits != 0) {
                int number = (int) marked.words()[word] * Long.SIZE + Long.numberOfTrailingZeros(bits);
                bits &= bits - 1;
                return (K) marked.keys()[number];
            }
            K key = null;
            while (key == null && position < slots.length) {
                key = version.find(slots[position++]);
            }
            return key;
        }
    }
}
