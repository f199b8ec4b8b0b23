package dev.tamis.toolkit.demand;

/** Says that a query may see any part of a document, and why nothing less can be proved. */
public final class Unprovable extends RuntimeException {
    public Unprovable(String reason) {
        super(reason, null, false, false);
    }
}
