package dev.tamis.broker.window;

import dev.tamis.broker.log.Varints;
import java.util.Collection;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A window's slots as varints. Each begins with twice its distance from the one before, plus 1 if all else about it is
 * as there. Otherwise its batch, attempts, refusals, streak, due time and flags follow.
 */
final class SlotColumn {
    private static final int GAP = 1;
    private static final int KEPT = 2;

    private SlotColumn() {}

    static byte @Nullable [] write(Collection<Slot> slots) {
        if (slots.isEmpty()) {
            return null;
        }
        Varints.Writer out = new Varints.Writer(2 * slots.size());
        Slot before = Slot.fresh(0, false);
        for (Slot slot : slots) {
            boolean alike = slot.equals(before.at(slot.cursor()));
            out.write(2 * (slot.cursor() - before.cursor()) + (alike ? 1 : 0));
            if (!alike) {
                out.write(slot.batch());
                out.write(slot.attempts());
                out.write(slot.refusals());
                out.write(slot.streak());
                out.write(slot.due());
                out.write((slot.gap() ? GAP : 0) | (slot.kept() ? KEPT : 0));
            }
            before = slot;
        }
        return out.toBytes();
    }

    static void read(byte[] column, Consumer<Slot> slots) {
        Varints.Reader in = new Varints.Reader(column);
        for (Slot slot = Slot.fresh(0, false); in.hasNext(); slots.accept(slot)) {
            long head = in.next();
            long cursor = slot.cursor() + head / 2;
            slot = head % 2 == 1 ? slot.at(cursor) : readRest(cursor, in);
        }
    }

    private static Slot readRest(long cursor, Varints.Reader in) {
        long batch = in.next();
        int attempts = (int) in.next();
        int refusals = (int) in.next();
        int streak = (int) in.next();
        long due = in.next();
        long flags = in.next();
        return new Slot(cursor, batch, attempts, refusals, streak, due, (flags & GAP) != 0, (flags & KEPT) != 0);
    }
}
