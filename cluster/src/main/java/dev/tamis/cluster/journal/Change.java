package dev.tamis.cluster.journal;

import org.jspecify.annotations.Nullable;

/**
 * A revision at its place in the journal.
 *
 * @param bucket that of a subscription, which never changes once it is stored
 * @param formerBucket that of the subject's revision before
 */
public record Change(long number, long afterEntry, Revision revision, int bucket, int formerBucket) {
    public static final int NO_BUCKET = -1;

    public boolean is(Revision.Sort sort) {
        return revision.sort() == sort;
    }

    /** Returns whether it brings a subscription, rather than ends one or is of another sort. */
    public boolean subscribes() {
        return is(Revision.Sort.SUBSCRIPTION) && revision.value() != null;
    }

    /** Returns what it means to a node that is to forget the subject. */
    public Change asRemoval() {
        return new Change(
                number,
                afterEntry,
                new Revision(revision.sort(), revision.subject(), null, null),
                NO_BUCKET,
                formerBucket);
    }

    public long characters() {
        return (long) length(revision.value()) + length(revision.scope());
    }

    private static int length(@Nullable String text) {
        return text == null ? 0 : text.length();
    }
}
