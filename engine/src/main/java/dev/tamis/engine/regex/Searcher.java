package dev.tamis.engine.regex;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.tamis.engine.regex.Threads.Verdict;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One thread's searches for regular expressions, each in time linear in its text.
 *
 * <p>An expression's automaton is made deterministic as texts lead through it, within a budget that all share. Where
 * there is no room for another state, the search goes on by simulation, which is some ten times slower. The cache is
 * emptied once that has cost more than filling it again will, so it follows the expressions in use.
 */
public final class Searcher {
    private static final long STEPS_BETWEEN_CHECKS = 1 << 18;

    /** One expression may take this part of the budget, so that one with countless states leaves room for the rest. */
    private static final int SHARES = 8;

    private static final int STEPS_FOR_A_CACHED_BYTE = 4;

    private final long budget;
    private final IntFunction<Runnable> meters;
    private final Threads threads = new Threads();
    private final LongObjectHashMap<Dfa> cache = new LongObjectHashMap<>(0);
    private long bytes;
    private long simulated;

    // Of the search.
    private @Nullable Runnable meter;
    private long nextCheck;

    /**
     * @param budget the bytes for states; at 0 every search is simulated
     * @param meters takes the length of a text whose search goes on for long, and gives what to run every millisecond or
     *     so, which may end the search by throwing
     */
    public Searcher(long budget, IntFunction<Runnable> meters) {
        this.budget = budget;
        this.meters = meters;
    }

    /** Returns whether the text holds a match. */
    public boolean finds(RegularExpression expression, String text) {
        Dfa dfa = cache.get(expression.serial);
        int state = dfa == null ? Dfa.START : dfa.run(Dfa.START, text, 0);
        if (state < 0) {
            return state == Dfa.FOUND;
        }
        meter = null;
        nextCheck = threads.work() + STEPS_BETWEEN_CHECKS;
        try {
            return dfa == null ? begin(expression, text) : explore(expression.automaton(), dfa, state, text);
        } finally {
            threads.shrink();
            if (simulated > STEPS_FOR_A_CACHED_BYTE * budget && bytes > 0) {
                cache.release();
                bytes = 0;
                simulated = 0;
            }
        }
    }

    /** Returns about how much memory the cache takes. */
    long bytes() {
        return bytes;
    }

    private boolean begin(RegularExpression expression, String text) {
        Nfa nfa = expression.automaton();
        if (bytes >= budget) {
            return simulate(nfa, Threads.initial(), text, 0);
        }
        Dfa dfa = new Dfa(nfa);
        cache.put(expression.serial, dfa);
        bytes += dfa.bytes();
        return explore(nfa, dfa, Dfa.START, text);
    }

    /** Works out the steps that are unknown, from the one where the DFA has stopped. */
    private boolean explore(Nfa nfa, Dfa dfa, int from, String text) {
        int state = from;
        while (state >= 0) {
            int at = dfa.position;
            long before = dfa.bytes();
            if (bytes >= budget || before >= budget / SHARES) {
                return simulate(nfa, dfa.threadsOf(state), text, at);
            }
            int c = at < text.length() ? text.codePointAt(at) : Neighbour.END;
            threads.resume(nfa, dfa.threadsOf(state));
            int next = switch (step(nfa, c, text)) {
                case OPEN -> dfa.rowOf(threads.state());
                case FOUND -> Dfa.FOUND;
                case NOT_FOUND -> Dfa.NOT_FOUND;
            };
            dfa.addStep(state, c, next);
            bytes += dfa.bytes() - before;
            state = dfa.run(state, text, at);
        }
        return state == Dfa.FOUND;
    }

    private boolean simulate(Nfa nfa, int[] state, String text, int start) {
        long before = threads.work();
        threads.resume(nfa, state);
        Verdict verdict = Verdict.OPEN;
        for (int at = start; verdict == Verdict.OPEN; ) {
            int c = at < text.length() ? text.codePointAt(at) : Neighbour.END;
            verdict = step(nfa, c, text);
            at += Character.charCount(c);
        }
        simulated += threads.work() - before;
        return verdict == Verdict.FOUND;
    }

    private Verdict step(Nfa nfa, int c, String text) {
        if (threads.work() > nextCheck) {
            nextCheck = threads.work() + STEPS_BETWEEN_CHECKS;
            meter = meter == null ? meters.apply(text.length()) : meter;
            meter.run();
        }
        return threads.step(nfa, c);
    }
}
