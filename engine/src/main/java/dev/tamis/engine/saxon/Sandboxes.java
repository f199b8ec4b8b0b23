package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.WholeMessage;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.read.Room;

/**
 * The succession of sandboxes. Saxon never forgets a name that it has seen, and fails at about a million, so a sandbox
 * that has learned too many gives way to a fresh one at once. Matches under way finish in the old one, and queries are
 * compiled again as they are needed.
 */
final class Sandboxes implements WholeMessage.Form<MessageTree> {
    /** What the names from messages may take up in one sandbox: about 150,000 short ones. */
    static final long NAME_BYTES = 24 << 20;

    private final ReadLimits limits;
    private final long nameBytes;
    private volatile Sandbox current;

    Sandboxes(ReadLimits limits, long nameBytes) {
        this.limits = limits;
        this.nameBytes = nameBytes;
        this.current = new Sandbox(limits, nameBytes, this::renewed);
    }

    Sandbox current() {
        return current.isFull() ? renewed() : current;
    }

    private synchronized Sandbox renewed() {
        if (current.isFull()) {
            current = new Sandbox(limits, nameBytes, this::renewed);
        }
        return current;
    }

    @Override
    public MessageTree build(Payload payload, Room room) {
        return new MessageTree(current(), payload, room::take);
    }
}
