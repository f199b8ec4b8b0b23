package dev.tamis.cluster.journal;

/** The journal has moved on under another dispatcher, or another epoch, so the work in hand is of no use. */
public final class Fenced extends RuntimeException {
    public Fenced(String how) {
        super(how);
    }
}
