package dev.tamis.engine.index;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.tamis.engine.paths.State;
import dev.tamis.engine.table.IntArrays;
import dev.tamis.engine.table.PersistentArray;
import dev.tamis.engine.terms.Facts;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One thread's collection of what a message selected, which it resolves to the keys that match, each once. */
public final class Selection {
    private static final int MAX_FAILURES = 4_096;

    /** How many entries of rows there are. They come in no order. */
    int size;

    /** Written so that the compiler keeps the reads that prefetch. */
    int touched;

    private int[] entries = new int[1_024];
    private MatchedKeys.@Nullable Stretch stretches;
    /** Slots that the automaton or the machine accepted. */
    private final SlotSet accepted = new SlotSet();
    /** Slots with several rows, of which one has been met. */
    private final SlotSet met = new SlotSet();

    private final int[] candidates = new int[128];
    private int[] anchors = IntArrays.EMPTY;
    private long[] scratch = new long[0];
    private long[] union = new long[0];
    private final LongArrayList pairs = new LongArrayList();
    private long version;
    private @Nullable IntArrayList failures;
    private int failureCount;

    /** Counts the rows that runs have gone through. */
    long looked;

    final Derivations derivations;

    private final PathMatches paths;

    /** Takes how many messages a version must have seen before its paths are gathered as {@link PathMatches}. */
    public Selection(Derivations.Source source, int calmMessages) {
        paths = new PathMatches(calmMessages);
        derivations = new Derivations(source, this);
    }

    /** Decides the candidates. */
    public interface Judge {
        /** Announces the slots that will be asked about, in an array that it may overwrite. */
        void prefetch(int[] slots, int count);

        boolean accepts(int slot);
    }

    /** Starts a message, for a version whose slots lie below the limit. */
    public void begin(long versionNumber, PersistentArray<?> keys, int slotLimit, boolean sampled) {
        derivations.begin(keys, slotLimit);
        paths.begin(versionNumber, keys, slotLimit);
        version = versionNumber;
        accepted.reset(slotLimit);
        met.reset(slotLimit);
        size = 0;
        stretches = null;
        failureCount = 0;
        failures = sampled ? new IntArrayList() : null;
    }

    /** Adds slots that are known to match, and that other calls may give again. */
    public void accept(int[] slots) {
        accepted.addAll(slots);
    }

    /** Adds the slots that a state accepts. */
    public void accept(State state) {
        if (!paths.add(state)) {
            accepted.addAll(state.accepted());
        }
    }

    /** Has all that this message accepts noted by slot, so that {@link #hasAccepted} can tell. */
    public void noteBySlot() {
        paths.stop();
    }

    public boolean hasAccepted(int slot) {
        return accepted.has(slot);
    }

    /** Adds a slot to be verified. Its rows, if they come later, are passed over. */
    public void addCandidate(int slot) {
        reserve(1)[size++] = slot | PostingRows.VERIFY | PostingRows.REPEATS;
    }

    /** Returns the selected subscriptions that the version has and that match. */
    public <K> MatchedKeys<K> resolve(Facts facts, PersistentArray<K> keys, Judge judge) {
        derivations.selectItems(facts);
        int matched = decide(keys, judge);
        return new MatchedKeys<>(stretches, paths.end(), accepted.toArrayWith(entries, matched), keys);
    }

    /** Returns a fair sample of the slots that were looked at in vain, if this message is sampled. */
    public int[] failures() {
        return failures == null ? IntArrays.EMPTY : failures.toArray();
    }

    long version() {
        return version;
    }

    boolean isSampled() {
        return failures != null;
    }

    void noteFailure(int slot) {
        if (failures == null) {
            return;
        }
        int position = ++failureCount <= MAX_FAILURES
                ? -1
                : ThreadLocalRandom.current().nextInt(failureCount);
        if (position < 0) {
            failures.add(slot);
        } else if (position < MAX_FAILURES) {
            failures.set(position, slot);
        }
    }

    /** Adds the first keys of a run. */
    void addKeys(Run run, int count) {
        if (count > 0) {
            stretches = new MatchedKeys.Stretch(Objects.requireNonNull(run.keys), count, run.erased, stretches);
        }
    }

    /** Returns the array of entries, with room for that many more. */
    int[] reserve(int count) {
        if (count > entries.length - size) {
            entries = Arrays.copyOf(entries, Math.max(size + count, entries.length * 2));
        }
        return entries;
    }

    int[] anchors(int count) {
        if (count > anchors.length) {
            anchors = new int[count * 2];
        }
        return anchors;
    }

    long[] scratch(int words) {
        if (words > scratch.length) {
            scratch = new long[words * 2];
        }
        return scratch;
    }

    long[] union(int words) {
        if (words > union.length) {
            union = new long[words * 2];
        }
        return union;
    }

    /** Returns an empty list to work in. */
    LongArrayList pairs() {
        pairs.elementsCount = 0;
        return pairs;
    }

    /**
     * Leaves the slots that match at the start of the entries, and returns their number. It goes in several short passes
     * because the processor overlaps the cache misses of a short loop, and not those of a long one.
     */
    private int decide(PersistentArray<?> keys, Judge judge) {
        int live = 0;
        for (int i = 0; i < size; i++) {
            int entry = entries[i];
            entries[live] = entry;
            live += keys.has(entry & PostingRows.SLOT) ? 1 : 0;
        }
        int matched = 0;
        for (int start = 0; start < live; start += candidates.length) {
            int end = Math.min(live, start + candidates.length);
            int count = 0;
            for (int i = start; i < end; i++) {
                candidates[count] = entries[i] & PostingRows.SLOT;
                count += (entries[i] & PostingRows.VERIFY) == 0 ? 0 : 1;
            }
            judge.prefetch(candidates, count);
            for (int i = start; i < end; i++) {
                if (settles(entries[i], judge)) {
                    entries[matched++] = entries[i] & PostingRows.SLOT;
                }
            }
        }
        return matched;
    }

    private boolean settles(int entry, Judge judge) {
        int slot = entry & PostingRows.SLOT;
        if (accepted.has(slot) || met.has(slot)) {
            return false;
        }
        if ((entry & PostingRows.REPEATS) != 0) {
            met.add(slot);
        }
        if ((entry & PostingRows.VERIFY) == 0 || judge.accepts(slot)) {
            return true;
        }
        noteFailure(slot);
        return false;
    }
}
