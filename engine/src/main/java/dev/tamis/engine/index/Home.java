package dev.tamis.engine.index;

import dev.tamis.engine.paths.PathNode;
import org.jspecify.annotations.Nullable;

/** Where a slot is filed. */
sealed interface Home permits RowBucket, ShortLists, Home.Spread, Home.Accepted {
    /** In a bucket for each of its rows, apart from any that are in short lists. */
    final class Spread implements Home {
        final RowBucket[] buckets;
        final @Nullable ShortLists lists;
        int rowsLeft;

        Spread(RowBucket[] buckets, @Nullable ShortLists lists) {
            this.buckets = buckets;
            this.lists = lists;
            this.rowsLeft = buckets.length;
        }
    }

    /** On the automaton itself, being a path and nothing more. */
    record Accepted(PathNode node) implements Home {}
}
