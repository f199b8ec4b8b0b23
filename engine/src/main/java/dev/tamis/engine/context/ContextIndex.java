package dev.tamis.engine.context;

import static dev.tamis.engine.context.Ledger.PRICE;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.context.ContextEntry.Subject;
import dev.tamis.engine.context.SubscriberContexts.Snapshot;
import dev.tamis.engine.index.Slots;
import dev.tamis.engine.prefilter.Narrowing;
import dev.tamis.engine.prefilter.Prefilter;
import dev.tamis.engine.prefilter.Prefilters;
import dev.tamis.engine.program.Programs;
import dev.tamis.engine.table.Column;
import dev.tamis.engine.terms.Vocabulary;
import dev.tamis.engine.variables.Context;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * AGILE (Dittrich, Fischer and Kossmann, 2005) over the engine's own index. Only the engine's writer changes it.
 *
 * <p>A subscription is filed under a {@link Cover}: terms and ranges that are right for a whole {@link Region} of
 * contexts. So the index may give false positives, and its rows are verified against the current context.
 *
 * <ul>
 *   <li>An update within the region touches no index.
 *   <li>An update that leaves it makes the entry one of the {@link Strays}, which every message verifies, in constant
 *       time. However many more follow, nothing is filed until messages come and pay for it.
 *   <li>A stray is then <em>escalated</em> by a level, to a region twice as wide as the one it left, if it left that one
 *       before the false positives there had cost a good part of a filing.
 *   <li>False positives <em>de-escalate</em> a filed entry: by a level once they have cost two filings, and at once to a
 *       sharp region when updates have all but stopped.
 * </ul>
 *
 * <p>An entry thus settles at the level where filings and false positives cost about the same, whatever its updates and
 * the messages do. The {@link Ledger} has the rates that these decisions need.
 */
public final class ContextIndex {
    /** It always holds, but the planner cannot tell, so no row is taken for a match without being verified. */
    private static final Prefilter ALWAYS_VERIFY = new Prefilter.Not(Prefilter.FALSE);

    /** A filing costs the {@linkplain Ledger#PRICE price} again for each so many words of its program. */
    private static final int WORDS_FOR_EACH_PRICE = 32;

    /** A step of this size follows only a match that verified a quarter of a million strays. */
    private static final int FILINGS_PER_STEP = 16_384;

    /** Sharpening is never urgent, so it goes in steps that hold up no match for long. */
    private static final int SUSPECTS = 4_096;

    /** Suspects wait for company for so many messages, and a few strays for an eighth as many, since filings cost less together. */
    private static final int PATIENCE = 32;

    /**
     * A cover repeats a list for each test that reads it, so covers could take any multiple of what contexts and
     * conditions take. A subscriber's may spell out its whole context twice, and so many values more. A list for which
     * there is no room left is not indexed, which costs time and never a match.
     */
    private static final int SPARE_VALUES = 1 << 15;

    /** A term, and a row in a cluster of its own. */
    private static final int VALUE_BYTES = 420;

    /** A cover may always have so many. */
    private static final int FREE_VALUES = 4;

    /** With the region, and a subscriber without a context. */
    private static final int ENTRY_BYTES = 300;

    private final SubscriberContexts contexts = new SubscriberContexts();
    private final Programs programs;
    private final Slots slots;
    private final Accuracy accuracy;
    private final ContextGates gates;
    private final Paces paces = new Paces();
    private final Clauses clauses;
    private final Column<ContextEntry> entries = new Column<>();
    private final List<ContextEntry> retiring = new ArrayList<>();
    private Region latest = Region.EVERYWHERE;
    private final Ledger ledger = new Ledger();
    private long filings;
    private final LongSupplier indexBytes;
    private final long mostCoverBytes;
    private long coverBytes;

    /** The verifications of strays that no filing has yet been paid with. */
    private final AtomicLong credit = new AtomicLong();
    /** Filed entries with too many false positives. When it is full they are offered again later. */
    private final Queue<ContextEntry> suspects = new LinkedBlockingQueue<>(SUSPECTS);

    private volatile boolean hasSuspects;
    private volatile long steppedAt;

    /** Takes what the covers with lists may take in all. */
    public ContextIndex(
            Vocabulary vocabulary,
            Programs programs,
            Slots slots,
            Accuracy accuracy,
            long mostCoverBytes,
            int maxNumberLength) {
        this.mostCoverBytes = mostCoverBytes;
        indexBytes = () -> vocabulary.bytes() + programs.bytes() + slots.bytes();
        this.programs = programs;
        this.slots = slots;
        this.accuracy = accuracy;
        gates = new ContextGates(maxNumberLength, false);
        clauses = new Clauses(vocabulary, programs);
    }

    public SubscriberContexts contexts() {
        return contexts;
    }

    /** Returns the number of subscriptions that read context. */
    public int size() {
        return ledger.entries();
    }

    /** Returns the number of entries at the root, with some that have since been removed. */
    public int strays() {
        return contexts.current().strays().size();
    }

    /** Returns about how much memory the entries take besides their slots and programs. */
    public long bytes() {
        return (long) ENTRY_BYTES * size() + clauses.bytes();
    }

    /** Returns what the covers with lists take. They have a budget of their own. */
    public long coverBytes() {
        return coverBytes;
    }

    /** Returns how often an entry has been filed again. */
    public long filings() {
        return filings;
    }

    /** Returns whether a slot is for a subscription that reads context. */
    public boolean has(int slot) {
        return entries.has(slot);
    }

    /** Returns whether a slot, of any kind, has a cover that narrows nothing down. */
    public boolean isUnindexed(int slot) {
        ContextEntry entry = entries.find(slot);
        return entry != null && entry.unindexed;
    }

    /** Takes a slot for a subscriber's condition, with a sharp cover, and has an index file it. */
    public int take(Condition condition, String subscriber, IntConsumer index) {
        return file(clauses.hold(condition, contexts.hold(subscriber)), Region.EVERYWHERE, 0, index);
    }

    /** Takes a slot to replace one, with the cover that the entry's history calls for. */
    public int takeAgain(int slot, IntConsumer index) {
        ContextEntry entry = entries.get(slot);
        filings++;
        entry.replaced = true;
        entry.subscriber.coveredValues -= entry.coveredValues;
        return file(entry.subject(), entry, growthOf(entry), index);
    }

    /** Returns whether {@link #step} has work to do. Any thread may ask. */
    public boolean isDue() {
        long waited = ledger.messages() - steppedAt;
        boolean sharpens = hasSuspects && (suspects.size() >= SUSPECTS / 4 || waited >= PATIENCE);
        boolean paid = credit.get() >= (waited >= PATIENCE / 8 ? PRICE : PATIENCE * PRICE);
        return sharpens || (strays() > 0 && (accuracy == Accuracy.EAGER || paid));
    }

    /**
     * Has the entries replaced that false positives have paid for, up to a limit, and returns their number. The version
     * must be published before the next step.
     */
    public int step(IntConsumer replace) {
        int replaced = 0;
        Strays strays = contexts.current().strays();
        long left = Math.min(credit.getAndSet(0), (long) FILINGS_PER_STEP * PRICE);
        for (int i = 0; i < strays.size() && (accuracy == Accuracy.EAGER || left >= PRICE); i++) {
            ContextEntry stray = strays.get(i);
            if (!stray.retired) {
                replace.accept(stray.slot);
                left -= stray.price;
                replaced++;
            }
        }
        credit.addAndGet(replaced == strays.size() ? Math.min(left, 0) : left);
        hasSuspects = false;
        steppedAt = ledger.messages();
        for (int i = 0; i < SUSPECTS && !suspects.isEmpty(); i++) {
            ContextEntry suspect = suspects.remove();
            if (!suspect.retired && !suspect.replaced) {
                replace.accept(suspect.slot);
                replaced++;
            }
        }
        return replaced;
    }

    /** Announces that the next version lacks a slot, of any kind. */
    public void retire(int slot) {
        ContextEntry entry = entries.find(slot);
        if (entry != null) {
            retiring.add(entry);
            ledger.count(entry, -1);
        }
    }

    /** Announces that the version without the retired slots is out. */
    public void published() {
        if (!retiring.isEmpty()) {
            contexts.retire(retiring);
            retiring.clear();
        }
    }

    /** Gives up what a slot, of any kind, holds here. */
    public void kill(int slot) {
        ContextEntry entry = entries.find(slot);
        if (entry != null) {
            entries.set(slot, null);
            coverBytes -= entry.coverBytes;
            if (!entry.replaced) {
                clauses.release(entry.clauses);
                entry.subscriber.coveredValues -= entry.coveredValues;
            }
        }
    }

    @Nullable
    ContextEntry find(int slot) {
        return entries.find(slot);
    }

    /** Notes a message that reads that snapshot, and the false positives that its thread has met since the last. */
    void noteMessage(Snapshot snapshot, int refused) {
        contexts.noteProbe(snapshot);
        long paid = ledger.noteMessage(snapshot.moves(), snapshot.strays().size(), refused);
        if (paid > 0) {
            credit.addAndGet(paid);
        }
    }

    /** Notes that a filed entry's cover let a message through that its context then refused. */
    void noteFalsePositive(ContextEntry entry) {
        boolean due = ++entry.falsePositives % (2 * entry.price) == 0 || (!entry.sharp && ledger.isCalm());
        if (due && accuracy == Accuracy.ADAPTIVE && entry.mayBeSharpened()) {
            suspects.offer(entry);
            hasSuspects = true;
        }
    }

    /** Returns how many values of lists a subscriber's covers may spell out in all. */
    static long valuesFor(Context context) {
        return SPARE_VALUES + 2 * RegionBuilder.valuesIn(context);
    }

    /** Returns by how much to scale an entry's region. */
    private double growthOf(ContextEntry entry) {
        if (accuracy == Accuracy.EAGER || ledger.isCalm()) {
            return 0;
        } else if (entry.falsePositives >= 2 * entry.price) {
            return entry.hasBeenUpdated() ? 0.5 : 0;
        } else if (!entry.strayed) {
            return 1;
        }
        double filings = Math.max(entry.falsePositives, ledger.falsePositivesInLifeOf(entry)) / entry.price;
        // A sharp entry has the most to gain, since it is filed for every update.
        return filings < 1.0 / 64 ? 4 : filings < (entry.sharp ? 1.0 / 4 : 1.0 / 8) ? 2 : filings < 1 ? 1 : 0.5;
    }

    private int file(Subject subject, Region former, double growth, IntConsumer index) {
        long before = indexBytes.getAsLong();
        long since = subject.subscriber().since();
        Context context = subject.subscriber().latest();
        long room = Math.min(
                (mostCoverBytes - coverBytes) / VALUE_BYTES, valuesFor(context) - subject.subscriber().coveredValues);
        RegionBuilder region = new RegionBuilder(context, former, growth, paces, Math.max(FREE_VALUES, room));
        Prefilter cover = accuracy == Accuracy.NONE
                ? Prefilter.all(Arrays.stream(subject.clauses())
                        .map(part -> Prefilters.impliedBy(part.condition, Path.HERE))
                        .toList())
                : new Cover(region, gates, subject.offsets()).of(subject.clauses());
        int[] program = programs.write(Prefilters.allOf(List.of(cover, ALWAYS_VERIFY)));
        int price = PRICE * (1 + program.length / WORDS_FOR_EACH_PRICE);
        latest = region.build(latest);
        ContextEntry entry = new ContextEntry(
                slots.take(program), subject, latest, since, ledger.messages(), region.isSharp(), price);
        entry.unindexed = !Narrowing.narrowsByValue(cover);
        entries.set(entry.slot, entry);
        contexts.watch(entry, region.context());
        ledger.count(entry, 1);
        index.accept(entry.slot);
        if (region.spent() > FREE_VALUES) {
            entry.coveredValues = region.spent();
            entry.coverBytes = (int) (indexBytes.getAsLong() - before);
            entry.subscriber.coveredValues += entry.coveredValues;
            coverBytes += entry.coverBytes;
        }
        return entry.slot;
    }
}
