package dev.tamis.broker.log;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongArrayList;
import java.util.Arrays;

/** A run of the log turned round, in memory: for each inbox, the entries that notify it. Not thread-safe. */
final class Segment {
    private final long firstEntry;
    private long lastEntry;
    private int postings;

    private final IntObjectHashMap<PostingGroup> groups = new IntObjectHashMap<>();

    Segment(long firstEntry) {
        this.firstEntry = firstEntry;
        this.lastEntry = firstEntry;
    }

    long firstEntry() {
        return firstEntry;
    }

    long lastEntry() {
        return lastEntry;
    }

    boolean hasRoomFor(long entry, SegmentSize size) {
        return entry - firstEntry < size.entries() && postings < size.postings();
    }

    /** One that a jump of the ids has ended may be far from full. */
    boolean isFull(SegmentSize size) {
        return !hasRoomFor(lastEntry + 1, size);
    }

    void add(long entry, MatchList matches) {
        int offset = (int) (entry - firstEntry);
        matches.forEachInbox(inbox -> post(inbox, offset));
        lastEntry = entry;
    }

    /** Adds the inbox's entries after the given one, until {@code found} holds {@code limit}. */
    void find(int inbox, long after, int limit, LongArrayList found) {
        PostingGroup group = groups.get(PostingGroup.of(inbox));
        if (group != null && after < lastEntry) {
            group.find(inbox, firstEntry, (int) Math.max(0, after + 1 - firstEntry), limit, found);
        }
    }

    /** Returns the numbers of the groups that have entries, in order. */
    int[] groups() {
        int[] numbers = groups.keys().toArray();
        Arrays.sort(numbers);
        return numbers;
    }

    PostingGroup group(int number) {
        return groups.get(number);
    }

    private void post(int inbox, int offset) {
        PostingGroup group = groups.get(PostingGroup.of(inbox));
        if (group == null) {
            group = new PostingGroup();
            groups.put(PostingGroup.of(inbox), group);
        }
        group.add(inbox, offset);
        postings++;
    }
}
