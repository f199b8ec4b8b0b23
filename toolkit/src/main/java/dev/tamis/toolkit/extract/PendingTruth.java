package dev.tamis.toolkit.extract;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A truth that may become known only later in the document.
 *
 * <p>A verdict that is made of others follows them only while someone listens to it, and may lag otherwise. That way a
 * predicate which stays open for the whole document holds on to nothing but the nodes that still wait for it.
 */
class PendingTruth {
    static final PendingTruth TRUE = new PendingTruth(Truth.TRUE);
    static final PendingTruth FALSE = new PendingTruth(Truth.FALSE);
    static final PendingTruth ERROR = new PendingTruth(Truth.ERROR);

    interface Listener {
        void decided(Truth truth);
    }

    private Truth truth;
    /** Nearly every verdict has one listener, which then needs no set. */
    private @Nullable Listener listener;

    private @Nullable Set<Listener> moreListeners;

    PendingTruth() {
        this(Truth.OPEN);
    }

    private PendingTruth(Truth truth) {
        this.truth = truth;
    }

    static PendingTruth and(PendingTruth left, PendingTruth right) {
        return join(left, right, Truth.FALSE);
    }

    static PendingTruth or(PendingTruth left, PendingTruth right) {
        return join(left, right, Truth.TRUE);
    }

    private static PendingTruth join(PendingTruth left, PendingTruth right, Truth settling) {
        if (left.truth == settling || right.truth == settling.negated() || left.equals(right)) {
            return left;
        }
        return right.truth == settling || left.truth == settling.negated()
                ? right
                : new Junction(left, right, settling);
    }

    final PendingTruth map(UnaryOperator<Truth> mapping) {
        return isOpen() ? new Mapped(this, mapping) : new PendingTruth(mapping.apply(truth));
    }

    final Truth truth() {
        return truth;
    }

    final boolean isOpen() {
        return truth == Truth.OPEN;
    }

    /** Tells the listener once: now, if the truth is known. Listeners are told in the order in which they came. */
    final void listen(Listener added) {
        if (isOpen() && !isHeard()) {
            follow();
        }
        if (!isOpen()) {
            added.decided(truth);
        } else if (!isHeard()) {
            listener = added;
        } else {
            moreListeners = moreListeners != null ? moreListeners : new LinkedHashSet<>();
            moreListeners.add(added);
        }
    }

    final void forget(Listener removed) {
        if (removed.equals(listener)) {
            listener = null;
        } else if (moreListeners == null || !moreListeners.remove(removed)) {
            return;
        }
        if (!isHeard()) {
            unfollow();
        }
    }

    /** Settles the truth, unless it is settled already. */
    final void decide(Truth known) {
        if (!isOpen() || known == Truth.OPEN) {
            return;
        }
        truth = known;
        Listener first = listener;
        Set<Listener> others = moreListeners;
        listener = null;
        moreListeners = null;
        unfollow();
        if (first != null) {
            first.decided(known);
        }
        if (others != null) {
            others.forEach(other -> other.decided(known));
        }
    }

    private boolean isHeard() {
        return listener != null || (moreListeners != null && !moreListeners.isEmpty());
    }

    /** Starts to listen to the verdicts that this one is made of. */
    void follow() {}

    void unfollow() {}

    private static final class Junction extends PendingTruth implements Listener {
        private final PendingTruth left;
        private final PendingTruth right;
        private final Truth settling;

        Junction(PendingTruth left, PendingTruth right, Truth settling) {
            this.left = left;
            this.right = right;
            this.settling = settling;
        }

        @Override
        public void decided(Truth part) {
            if (part == settling) {
                decide(part);
            } else if (left.truth() == settling || right.truth() == settling) {
                decide(settling);
            } else if (!left.isOpen() && !right.isOpen()) {
                decide(left.truth() == right.truth() ? part : Truth.ERROR);
            }
        }

        @Override
        void follow() {
            left.listen(this);
            if (isOpen()) {
                right.listen(this);
            }
        }

        @Override
        void unfollow() {
            left.forget(this);
            right.forget(this);
        }
    }

    private static final class Mapped extends PendingTruth implements Listener {
        private final PendingTruth source;
        private final UnaryOperator<Truth> mapping;

        Mapped(PendingTruth source, UnaryOperator<Truth> mapping) {
            this.source = source;
            this.mapping = mapping;
        }

        @Override
        public void decided(Truth part) {
            decide(mapping.apply(part));
        }

        @Override
        void follow() {
            source.listen(this);
        }

        @Override
        void unfollow() {
            source.forget(this);
        }
    }
}
