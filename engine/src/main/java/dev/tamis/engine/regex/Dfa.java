package dev.tamis.engine.regex;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.ObjectIntHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The steps of one automaton that one thread has taken so far, so that each is a look-up the next time. A state is named
 * by the offset of its row, which has a cell for each class of ASCII and one for the end of the text.
 */
final class Dfa {
    static final int START = 0;
    static final int UNKNOWN = -1;
    static final int FOUND = -2;
    static final int NOT_FOUND = -3;

    private static final int OWN_BYTES = 800;
    private static final int STATE_BYTES = 80;
    private static final int WIDE_STEP_BYTES = 32;

    private final byte[] classes;
    private final int width;
    private final List<int[]> states = new ArrayList<>();
    private final ObjectIntHashMap<IntArrayList> rows = new ObjectIntHashMap<>();

    /** The steps on characters beyond ASCII. */
    private final LongIntHashMap wide = new LongIntHashMap();

    private int[] table = {};
    private long bytes = OWN_BYTES;

    /** Where {@link #run} stopped. */
    int position;

    Dfa(Nfa nfa) {
        classes = nfa.classes;
        width = nfa.classCount + 1;
        rowOf(Threads.initial());
    }

    /** Reads on from a state, and returns the verdict, or else the state whose step at {@link #position} is unknown. */
    int run(int from, String text, int start) {
        int[] cells = table;
        byte[] columns = classes;
        int state = from;
        for (int at = start; at < text.length(); at++) {
            char c = text.charAt(at);
            int next = c < CharSet.ASCII
                    ? cells[state + columns[c]]
                    : wide.getOrDefault(key(state, text.codePointAt(at)), UNKNOWN);
            if (next < 0) {
                position = at;
                return next == UNKNOWN ? state : next;
            }
            state = next;
            if (Character.isHighSurrogate(c)) {
                at += Character.charCount(text.codePointAt(at)) - 1;
            }
        }
        position = text.length();
        return cells[state + width - 1] == UNKNOWN ? state : cells[state + width - 1];
    }

    int[] threadsOf(int state) {
        return states.get(state / width);
    }

    /** Returns the state with those threads, which it adds if need be. */
    int rowOf(int[] threads) {
        IntArrayList key = new IntArrayList(0);
        key.buffer = threads;
        key.elementsCount = threads.length;
        int row = rows.getOrDefault(key, UNKNOWN);
        if (row == UNKNOWN) {
            row = states.size() * width;
            if (row == table.length) {
                table = Arrays.copyOf(table, Math.max(4 * width, 2 * row));
                Arrays.fill(table, row, table.length, UNKNOWN);
                bytes += (long) Integer.BYTES * (table.length - row);
            }
            states.add(threads);
            rows.put(key, row);
            bytes += STATE_BYTES + (long) Integer.BYTES * threads.length;
        }
        return row;
    }

    /** Notes where a code point, or {@link Neighbour#END}, leads. */
    void addStep(int state, int c, int next) {
        if (c < CharSet.ASCII) {
            table[state + (c == Neighbour.END ? width - 1 : classes[c])] = next;
        } else {
            wide.put(key(state, c), next);
            bytes += WIDE_STEP_BYTES;
        }
    }

    long bytes() {
        return bytes;
    }

    private static long key(int state, int c) {
        return (long) state << Integer.SIZE | c;
    }
}
