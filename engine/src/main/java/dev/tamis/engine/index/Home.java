package dev.tamis.engine.index;

import dev.tamis.engine.paths.PathNode;

/** Where a slot is filed. */
sealed interface Home permits RowBucket, Home.Spread, Home.Accepted {
    /** In a bucket for each of its rows. */
    final class Spread implements Home {
        final RowBucket[] buckets;
        int rowsLeft;

        Spread(RowBucket[] buckets) {
            this.buckets = buckets;
            this.rowsLeft = buckets.length;
        }
    }

    /** On the automaton itself, being a path and nothing more. */
    record Accepted(PathNode node) implements Home {}
}
