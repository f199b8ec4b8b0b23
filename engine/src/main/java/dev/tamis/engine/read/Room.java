package dev.tamis.engine.read;

import java.util.concurrent.locks.ReentrantLock;

/**
 * The memory for what one thread makes of one message. The heap does not grow with the threads, so one that needs more
 * than its share waits until no other in the process does.
 */
public final class Room {
    private static final ReentrantLock TURN = new ReentrantLock(true);
    private static final int SHARES = 4 * Runtime.getRuntime().availableProcessors();

    private static final long STRING_BYTES = 5;

    private final long most;
    private long limit;
    private long used;
    private boolean hasTurn;

    public Room(long most) {
        this.most = most;
        limit = most / SHARES;
    }

    public long most() {
        return most;
    }

    public long used() {
        return used;
    }

    /** Throws {@link Overflow} if there are not so many bytes left. A negative number gives some back. */
    public void take(long bytes) {
        used += bytes;
        if (used > limit) {
            widen();
        }
    }

    /** Throws {@link Overflow} unless there is room to decode a string, which a parser holds twice over meanwhile. */
    public void requireForString(int characters) {
        take(STRING_BYTES * characters);
        take(-STRING_BYTES * characters);
    }

    public void clear() {
        used = 0;
        if (hasTurn) {
            hasTurn = false;
            limit = most / SHARES;
            TURN.unlock();
        }
    }

    private void widen() {
        if (used > most) {
            throw new Overflow();
        }
        TURN.lock();
        hasTurn = true;
        limit = most;
    }
}
