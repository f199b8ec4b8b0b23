package dev.tamis.engine.context;

import dev.tamis.engine.context.Shortcut.Answer;
import dev.tamis.engine.context.SubscriberContexts.Snapshot;
import dev.tamis.engine.index.Selection;
import dev.tamis.engine.table.Prefetch;
import dev.tamis.engine.terms.Facts;
import dev.tamis.engine.variables.Context;
import dev.tamis.engine.verify.Verifier;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** One matching thread's view of the contexts, and its verifier of the subscriptions that read them. */
public final class ContextReader {
    private static final Snapshot UNPINNED = new Snapshot(Snapshot.NONE, 0, Strays.NONE);

    /** So many are verified in the order of their slots, which is roughly that of their entries in memory. */
    private static final int MANY_STRAYS = 4_096;

    private final ContextIndex index;
    private final Facts facts;
    private final Verifier verifier;
    private final Consumer<Context> evaluators;
    private final AtomicLong pin;

    private Snapshot snapshot = UNPINNED;

    /** The false positives of fuzzy entries that the index has not been told of. */
    private int refused;

    @SuppressWarnings("unused") // Written so that the compiler keeps the reads that prefetch.
    private double touched;

    /** Takes where to put the context that residual conditions are to read. */
    public ContextReader(ContextIndex index, Facts facts, Verifier verifier, Consumer<Context> evaluators) {
        this.index = index;
        this.facts = facts;
        this.verifier = verifier;
        this.evaluators = evaluators;
        pin = index.contexts().newPin();
    }

    /** Pins the current snapshot. It is read again after pinning: an update may have ended it and not seen the pin. */
    public void pin() {
        do {
            snapshot = index.contexts().current();
            pin.set(snapshot.number());
        } while (snapshot != index.contexts().current());
    }

    public void unpin() {
        if (snapshot != UNPINNED) {
            snapshot = UNPINNED;
            pin.setRelease(Snapshot.NONE);
        }
    }

    /** Selects the entries at the root. It must come before the index, which may give their old rows. */
    public void selectStrays(Selection selection) {
        if (snapshot == UNPINNED) {
            return;
        }
        Strays strays = snapshot.strays();
        BitSet inOrder = strays.size() < MANY_STRAYS ? null : new BitSet();
        IntConsumer add = inOrder == null ? selection::addCandidate : inOrder::set;
        for (int i = 0; i < strays.size(); i++) {
            if (!strays.hasRetired() || index.find(strays.slot(i)) == strays.get(i)) {
                add.accept(strays.slot(i));
            }
        }
        if (inOrder != null) {
            inOrder.stream().forEach(selection::addCandidate);
        }
        index.noteMessage(snapshot, refused);
        refused = 0;
    }

    /** Walks to each candidate's context, a step in each loop, so that the processor overlaps the cache misses. */
    public void prefetch(int[] slots, int count) {
        if (snapshot == UNPINNED) {
            return;
        }
        double sum = 0;
        for (int i = 0; i < count; i++) {
            ContextEntry entry = index.find(slots[i]);
            sum += entry == null ? 0 : entry.price + entry.clauses.length;
        }
        for (int i = 0; i < count; i++) {
            ContextEntry entry = index.find(slots[i]);
            sum += entry == null ? 0 : Prefetch.touch(entry.offsets) + entry.subscriber.since();
        }
        for (int i = 0; i < count; i++) {
            ContextEntry entry = index.find(slots[i]);
            sum += entry == null ? 0 : entry.subscriber.latest().touch();
        }
        touched += sum;
    }

    /** Returns whether the message matches a slot of any kind, given its program. */
    public boolean accepts(int slot, int[] program) {
        ContextEntry entry = snapshot == UNPINNED ? null : index.find(slot);
        if (entry == null) {
            return verifier.accepts(program);
        } else if (!entry.strayed && verifier.hasWholeMessage() && !verifier.accepts(program)) {
            return false;
        }
        Context context = entry.subscriber.at(snapshot.number());
        for (int i = 0; i < entry.clauses.length; i++) {
            ContextClause clause = entry.clauses[i];
            if (!holds(clause, context, entry.offsets, Offsets.FOR_EACH_CLAUSE * i)) {
                if (clause.readsContext && !entry.strayed) {
                    index.noteFalsePositive(entry);
                    refused += entry.sharp ? 0 : 1;
                }
                return false;
            }
        }
        return true;
    }

    private boolean holds(ContextClause clause, Context context, double[] offsets, int at) {
        Answer answer = clause.shortcut == null || !verifier.hasWholeMessage()
                ? Answer.UNSURE
                : clause.shortcut.decide(facts, context, offsets, at);
        if (answer != Answer.UNSURE) {
            return answer == Answer.YES;
        } else if (!clause.readsContext) {
            return verifier.acceptsForMany(clause.program);
        }
        evaluators.accept(clause.hasOffsets ? Offsets.addTo(context, offsets, at) : context);
        return verifier.acceptsAfresh(clause.program);
    }
}
