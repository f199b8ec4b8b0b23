package dev.tamis.broker.window;

/**
 * A notification that is open: neither done nor set aside.
 *
 * @param batch is shared by the slots that were last sent or claimed together; 0 if there is no such attempt to repeat
 * @param refusals the attempts that were turned down for what it is
 * @param streak the failures since its pauses last started afresh
 * @param due when it may be tried or claimed again, in milliseconds since 1970
 * @param gap whether something was lost between the notification before it and this one
 * @param kept whether it was set aside and is being sent again, so that it is read from {@link FailedTable}
 */
public record Slot(
        long cursor, long batch, int attempts, int refusals, int streak, long due, boolean gap, boolean kept) {
    static Slot fresh(long cursor, boolean gap) {
        return new Slot(cursor, 0, 0, 0, 0, 0, gap, false);
    }

    static Slot again(long cursor, boolean kept) {
        return new Slot(cursor, 0, 0, 0, 0, 0, false, kept);
    }

    /** Returns it after one more attempt that failed. */
    public Slot failed(long inBatch, boolean refused, long retryAt) {
        return new Slot(cursor, inBatch, attempts + 1, refusals + (refused ? 1 : 0), streak + 1, retryAt, gap, kept);
    }

    /** Returns it as a worker's, whose attempt counts from the start. */
    public Slot leased(long ticket, long until) {
        return new Slot(cursor, ticket, attempts + 1, 0, 0, until, gap, kept);
    }

    /** Returns it in another batch and due at another time, with its attempts as they are. */
    public Slot moved(long toBatch, long at) {
        return new Slot(cursor, toBatch, attempts, refusals, 0, at, gap, kept);
    }

    Slot afterGap() {
        return new Slot(cursor, batch, attempts, refusals, streak, due, true, kept);
    }

    Slot at(long other) {
        return new Slot(other, batch, attempts, refusals, streak, due, gap, kept);
    }
}
