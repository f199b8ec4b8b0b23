package dev.tamis.engine.regex;

import java.util.Arrays;

/**
 * Follows all the ways through an automaton at once, a character at a time. A step visits each instruction at most once.
 * Between steps the threads stand just after a character, in order, and with none that another makes needless.
 */
final class Threads {
    /** What a step has come to. */
    enum Verdict {
        OPEN,
        FOUND,
        NOT_FOUND
    }

    private static final Neighbour[] NEIGHBOURS = Neighbour.values();

    /** The room that a larger automaton took is given up after its search. */
    private static final int RETAINED_INSTRUCTIONS = 1 << 12;

    private int[] threads = {};
    private int[] pending = {};
    private long[] visits = {};
    private int count;
    private Neighbour before = Neighbour.NONE;

    /** Counts every visit of an instruction. */
    private long work;

    /** Returns the state before a text's first character. */
    static int[] initial() {
        return new int[] {Neighbour.NONE.ordinal()};
    }

    /** Takes up a {@linkplain #state state} of that automaton. */
    void resume(Nfa nfa, int[] state) {
        int instructions = nfa.code.length / Nfa.WIDTH;
        if (instructions > visits.length) {
            resize(instructions);
        }
        count = state.length - 1;
        System.arraycopy(state, 0, threads, 0, count);
        before = NEIGHBOURS[state[count]];
    }

    /** Returns all that the rest of a search depends on. */
    int[] state() {
        int[] state = Arrays.copyOf(threads, count + 1);
        state[count] = before.ordinal();
        return state;
    }

    long work() {
        return work;
    }

    void shrink() {
        if (visits.length > RETAINED_INSTRUCTIONS) {
            resize(0);
        }
    }

    /** Takes a code point, or {@link Neighbour#END}. A match is found by the step after its last character. */
    Verdict step(Nfa nfa, int c) {
        int[] code = nfa.code;
        int holding = nfa.hasAssertions() ? before.assertionsBefore(c) : 0;
        long visit = ++work;
        int waiting = push(nfa.start, 0, visit);
        for (int i = 0; i < count; i++) {
            waiting = push(threads[i], waiting, visit);
        }
        count = 0;
        while (waiting > 0) {
            work++;
            int at = pending[--waiting];
            switch (code[at]) {
                case Nfa.MATCH -> {
                    return Verdict.FOUND;
                }
                case Nfa.CHARACTER -> {
                    if (c != Neighbour.END && nfa.sets[code[at + 2]].has(c)) {
                        threads[count++] = code[at + 1];
                    }
                }
                case Nfa.ASSERT ->
                    waiting = (holding & code[at + 2]) == 0 ? waiting : push(code[at + 1], waiting, visit);
                default -> waiting = push(code[at + 1], push(code[at + 2], waiting, visit), visit);
            }
        }
        if (count > 1) {
            prune(code);
        }
        before = nfa.neighbour(c);
        return c == Neighbour.END || (count == 0 && nfa.anchored) ? Verdict.NOT_FOUND : Verdict.OPEN;
    }

    private int push(int instruction, int waiting, long visit) {
        if (visits[instruction / Nfa.WIDTH] == visit) {
            return waiting;
        }
        visits[instruction / Nfa.WIDTH] = visit;
        pending[waiting] = instruction;
        return waiting + 1;
    }

    /** Keeps one thread in each counted repeat. Otherwise {@code a.{0,200}b} would have a state for each set of a's. */
    private void prune(int[] code) {
        Arrays.sort(threads, 0, count);
        int kept = 0;
        for (int i = 1; i < count; i++) {
            int last = threads[kept];
            boolean replaces = threads[i] == last || (code[last] > Nfa.FORK && code[last] == code[threads[i]]);
            kept += replaces ? 0 : 1;
            threads[kept] = threads[i];
        }
        count = kept + 1;
    }

    private void resize(int instructions) {
        int[] moreThreads = new int[instructions];
        int[] morePending = new int[instructions];
        visits = new long[instructions];
        threads = moreThreads;
        pending = morePending;
    }
}
