package dev.tamis.engine.read;

/** Says that what the subscriptions want of a message takes more memory than one message may have. */
public final class Overflow extends RuntimeException {
    public Overflow() {
        super(null, null, false, false);
    }

    /** Returns the refusal of the message, for when nothing can be left out. */
    public static MalformedInput refusal() {
        return new MalformedInput(1, 1, "the message is too large for this heap; raise -Xmx", /* overLimit= */ true);
    }
}
