package dev.tamis.engine.prefilter;

import dev.tamis.engine.condition.Condition.Delegated;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Gathers prefilters that must all hold into one flat list, which its result then owns. */
final class Conjunction {
    private static final Comparator<Prefilter> CHEAP_FIRST = Comparator.comparingInt(Conjunction::cost);

    /** A threshold seeks its partner only among so many, so that a very long conjunction stays linear. */
    private static final int PARTNERS = 32;

    private final List<Prefilter> parts;
    private boolean fails;

    Conjunction(int expected) {
        parts = new ArrayList<>(expected);
    }

    Conjunction add(Prefilter part) {
        if (part instanceof Prefilter.All all) {
            for (int i = 0; i < all.parts().size(); i++) {
                parts.add(all.parts().get(i));
            }
        } else {
            fails |= part instanceof Prefilter.Any any && any.parts().isEmpty();
            parts.add(part);
        }
        return this;
    }

    /** Drops the parts beside a false one, lest the index take a range among them for that of a row. */
    Prefilter asGiven() {
        if (fails || parts.isEmpty()) {
            return fails ? Prefilter.FALSE : Prefilter.TRUE;
        }
        return parts.size() == 1 ? parts.get(0) : new Prefilter.All(parts);
    }

    /** Sorts stably, so a scope, which comes first, is still tested before anything that could raise an error. */
    Prefilter ordered() {
        joinThresholds();
        if (cost(parts) > 0) {
            parts.sort(CHEAP_FIRST);
        }
        return asGiven();
    }

    /** Makes one range of {@code x > 10 AND x < 20}: on either threshold alone, half of all messages would pass. */
    private void joinThresholds() {
        int kept = 0;
        for (int i = 0; i < parts.size(); i++) {
            if (!(parts.get(i) instanceof Prefilter.Range range && joinsEarlier(range, kept))
                    && !(parts.get(i) instanceof Prefilter.Computed computed && joinsEarlier(computed, kept))) {
                parts.set(kept++, parts.get(i));
            }
        }
        while (parts.size() > kept) {
            parts.remove(parts.size() - 1);
        }
    }

    private boolean joinsEarlier(Prefilter.Range range, int before) {
        for (int i = before - 1; i >= Math.max(0, before - PARTNERS) && !range.sameNumber(); i--) {
            if (parts.get(i) instanceof Prefilter.Range other
                    && !other.sameNumber()
                    && other.scale().equals(range.scale())
                    && other.path().equals(range.path())) {
                double low = Math.max(range.low(), other.low());
                double high = Math.min(range.high(), other.high());
                parts.set(i, new Prefilter.Range(range.path(), range.scale(), low, high, false));
                return true;
            }
        }
        return false;
    }

    private boolean joinsEarlier(Prefilter.Computed computed, int before) {
        for (int i = before - 1; i >= Math.max(0, before - PARTNERS); i--) {
            if (parts.get(i) instanceof Prefilter.Computed other
                    && other.formula().equals(computed.formula())) {
                Prefilter both = new Conjunction(2)
                        .add(other.part())
                        .add(computed.part())
                        .ordered();
                parts.set(i, new Prefilter.Computed(other.formula(), other.inputs(), both));
                return true;
            }
        }
        return false;
    }

    /** Returns 0 if the facts answer it, 1 if it takes the tape, and 2 if it takes another evaluator. */
    static int cost(Prefilter prefilter) {
        if (prefilter instanceof Prefilter.All all) {
            return cost(all.parts());
        } else if (prefilter instanceof Prefilter.Any any) {
            return cost(any.parts());
        } else if (prefilter instanceof Prefilter.Not not) {
            return cost(not.part());
        } else if (prefilter instanceof Prefilter.Residual residual) {
            return residual.condition() instanceof Delegated ? 2 : 1;
        } else if (prefilter instanceof Prefilter.Item item) {
            return cost(item.part());
        } else if (prefilter instanceof Prefilter.Proof proof) {
            return cost(proof.part());
        }
        return prefilter instanceof Prefilter.Computed ? 1 : 0;
    }

    private static int cost(List<Prefilter> parts) {
        int most = 0;
        for (int i = 0; i < parts.size(); i++) {
            most = Math.max(most, cost(parts.get(i)));
        }
        return most;
    }
}
