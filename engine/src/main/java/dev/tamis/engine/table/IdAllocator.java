package dev.tamis.engine.table;

import com.carrotsearch.hppc.IntArrayList;

/** Hands out small integers and takes them back, so that they can index arrays. Only the writer uses it. */
public final class IdAllocator {
    /** Instructions and rows keep five bits of their word for other things. */
    public static final int BITS = 27;

    private static final int MAX = (1 << BITS) - 1;

    private final IntArrayList free = new IntArrayList();
    private final int first;
    private int limit;

    public IdAllocator(int first) {
        this.first = first;
        this.limit = first;
    }

    public int take() {
        if (!free.isEmpty()) {
            return free.removeLast();
        }
        if (limit == MAX) {
            throw new IllegalStateException("one matcher holds at most %,d subscriptions or values".formatted(MAX));
        }
        return limit++;
    }

    public void giveBack(int id) {
        free.add(id);
    }

    /** Returns a number above every id ever taken. */
    public int limit() {
        return limit;
    }

    public int inUse() {
        return limit - first - free.size();
    }
}
