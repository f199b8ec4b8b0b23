package dev.tamis.engine.paths;

/**
 * One change to a node of the NFA.
 *
 * @param id the slot, facet or term that came or went
 */
record NfaChange(Kind kind, PathNode node, int id) {
    enum Kind {
        /** It needs more of a message, or a new kind of step leaves it. */
        GROWN,
        /** No step leaves it any more. */
        REMOVED,
        ACCEPTING,
        NOT_ACCEPTING,
        FACET_ATTACHED,
        FACET_DETACHED,
        PRESENCE_ATTACHED,
        PRESENCE_DETACHED;

        boolean adds() {
            return this == GROWN || this == ACCEPTING || this == FACET_ATTACHED || this == PRESENCE_ATTACHED;
        }
    }
}
