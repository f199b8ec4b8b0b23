package dev.tamis.engine.table;

/** Something immutable whose size a {@link Footprint} could not tell from its components. */
public interface Weighed {
    /** Returns a generous estimate of the heap that it keeps, always the same. */
    long heapBytes();
}
