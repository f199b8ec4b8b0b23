package dev.tamis.broker.log;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongArrayList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * The newest segments, which are not yet stored, and the readers who wait at their end. The committer adds entries, any
 * thread reads, and one lock guards it all. A segment that is no longer the last never changes again.
 */
final class Tail {
    /**
     * What the tail had for an inbox at one moment.
     *
     * @param storedThrough the postings up to this entry are in the database instead
     * @param head the last entry of the log
     */
    record View(long storedThrough, LongArrayList entries, long head) {}

    private final SegmentSize size;
    private final Deque<Segment> segments = new ArrayDeque<>();
    private final IntObjectHashMap<Set<CompletableFuture<Boolean>>> waiting = new IntObjectHashMap<>();
    private long storedThrough;
    private volatile long head;
    private volatile int fullSegments;

    Tail(SegmentSize size, long storedThrough, long head) {
        this.size = size;
        this.storedThrough = storedThrough;
        this.head = head;
    }

    long head() {
        return head;
    }

    SegmentSize segmentSize() {
        return size;
    }

    int fullSegments() {
        return fullSegments;
    }

    /** Adds a committed entry and wakes its readers. Returns whether that left a full segment behind. */
    boolean add(long entry, MatchList matches) {
        List<CompletableFuture<Boolean>> woken = new ArrayList<>();
        boolean filled = false;
        synchronized (this) {
            if (segments.isEmpty() || !segments.getLast().hasRoomFor(entry, size)) {
                filled = !segments.isEmpty();
                segments.addLast(new Segment(entry));
                countFull();
            }
            segments.getLast().add(entry, matches);
            head = Math.max(head, entry);
            if (!waiting.isEmpty()) {
                matches.forEachInbox(inbox -> takeWaiting(inbox, woken));
                takeWaiting(Skips.EVERY_INBOX, woken);
            }
        }
        woken.forEach(reader -> reader.complete(true));
        return filled;
    }

    synchronized View find(int inbox, long after, int limit) {
        LongArrayList found = new LongArrayList();
        for (Segment segment : segments) {
            segment.find(inbox, after, limit, found);
        }
        return new View(storedThrough, found, head);
    }

    /** Completes with true when the inbox may have an entry after the given one. Completing it ends the wait. */
    @SuppressWarnings("FutureReturnValueIgnored") // The stage only tidies up.
    synchronized CompletableFuture<Boolean> await(int inbox, long after) {
        if (inbox == Skips.EVERY_INBOX
                ? after < head
                : after < storedThrough || !find(inbox, after, 1).entries().isEmpty()) {
            return CompletableFuture.completedFuture(true);
        }
        if (!waiting.containsKey(inbox)) {
            waiting.put(inbox, new HashSet<>());
        }
        CompletableFuture<Boolean> reader = new CompletableFuture<>();
        waiting.get(inbox).add(reader);
        reader.whenComplete((woken, failure) -> forget(inbox, reader));
        return reader;
    }

    /** Ends the waits of an inbox's readers, though it has nothing new. */
    private void wake(int inbox) {
        List<CompletableFuture<Boolean>> woken = new ArrayList<>();
        synchronized (this) {
            takeWaiting(inbox, woken);
        }
        woken.forEach(reader -> reader.complete(true));
    }

    synchronized Optional<Segment> oldestFull() {
        return segments.size() > 1 ? Optional.of(segments.getFirst()) : Optional.empty();
    }

    /** Drops the segments whose postings the database now has. Returns false, and does nothing, if none ends there. */
    synchronized boolean dropThrough(long indexed) {
        if (indexed <= storedThrough) {
            return true;
        }
        if (segments.stream().noneMatch(segment -> segment.lastEntry() == indexed)) {
            return false;
        }
        segments.removeIf(segment -> segment.lastEntry() <= indexed);
        storedThrough = indexed;
        countFull();
        return true;
    }

    /** Moves the head past entries that retention took before they could be added. */
    synchronized void reach(long entry) {
        head = Math.max(head, entry);
    }

    /** Takes the contents of a tail that was read anew, and wakes every reader. */
    void adopt(Tail other) {
        int[] inboxes;
        synchronized (this) {
            segments.clear();
            segments.addAll(other.segments);
            storedThrough = other.storedThrough;
            fullSegments = other.fullSegments;
            head = other.head;
            inboxes = waiting.keys().toArray();
        }
        Arrays.stream(inboxes).forEach(this::wake);
    }

    private void countFull() {
        fullSegments = (int) segments.stream()
                .filter(segment -> segment != segments.getLast() && segment.isFull(size))
                .count();
    }

    private void takeWaiting(int inbox, List<CompletableFuture<Boolean>> woken) {
        Set<CompletableFuture<Boolean>> readers = waiting.remove(inbox);
        if (readers != null) {
            woken.addAll(readers);
        }
    }

    @SuppressWarnings("CollectionUndefinedEquality") // Identity is meant.
    private synchronized void forget(int inbox, CompletableFuture<Boolean> reader) {
        Set<CompletableFuture<Boolean>> readers = waiting.get(inbox);
        if (readers != null && readers.remove(reader) && readers.isEmpty()) {
            waiting.remove(inbox);
        }
    }
}
