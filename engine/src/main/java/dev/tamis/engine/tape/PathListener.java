package dev.tamis.engine.tape;

import dev.tamis.engine.paths.State;

/** Hears what the automaton finds while a message is being recorded. */
public interface PathListener {
    /** A node has reached the state, for the first time in this message. */
    void reached(State state);

    /** A node whose value these facets read is complete on the tape. */
    void completed(int node, int[] facets);
}
