package dev.tamis.engine.tape;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.paths.NodeLabels;
import dev.tamis.engine.value.ShortTexts;
import dev.tamis.engine.value.Value;

/**
 * Says where on a tape the nodes with a name and a value stand. A list may have nodes that do not fit, but lacks none
 * that does. Each index is built when a message first needs it.
 */
public final class Clues {
    /** A search stops at the first node that serves, so it beats listing a value that is this common. */
    private static final int LONGEST_LIST = 256;

    /** Longer values are listed unread: nested elements share their text, and reading copies it for each. */
    private static final int LONGEST_READ = 64;

    private final Tape tape;
    private final Chains byValue = new Chains();
    private final Chains byName = new Chains();
    private boolean hasValues;
    private boolean hasNames;

    Clues(Tape tape) {
        this.tape = tape;
    }

    /**
     * Lists the nodes within one that have a {@linkplain NodeLabels#nameIn name} and a packed value.
     *
     * @return how many nodes it looked at, negated if it gave up: they were more than lie within the one, or too many fit
     */
    public int listEqual(int within, int name, long value, IntArrayList found) {
        if (!hasValues) {
            indexValues();
        }
        int end = tape.end(within);
        int full = found.size() + LONGEST_LIST;
        int looked = 0;
        for (int node = byValue.first(hash(name, value)); node < end; node = byValue.next(node)) {
            if (++looked > end - within || found.size() == full) {
                return -looked;
            } else if (node > within && tape.shortValue(node) == value) {
                found.add(node);
            }
        }
        return looked;
    }

    /** As {@link #listEqual}, for the nodes that read as a double in a range. */
    public int listBetween(int within, int name, double low, double high, IntArrayList found) {
        if (!hasNames) {
            indexNames();
        }
        int end = tape.end(within);
        int full = found.size() + LONGEST_LIST;
        int looked = 0;
        for (int node = byName.first(name); node < end; node = byName.next(node)) {
            if (++looked > end - within || found.size() == full) {
                return -looked;
            } else if (node > within && NodeLabels.nameIn(tape.label(node)) == name && mayBeBetween(node, low, high)) {
                found.add(node);
            }
        }
        return looked;
    }

    void forget() {
        hasValues = false;
        hasNames = false;
    }

    /** A node whose value no path needs may read as anything here. No residual reaches it to ask. */
    private boolean mayBeBetween(int node, double low, double high) {
        if (tape.valueLength(node) > LONGEST_READ) {
            return true;
        }
        Value value = tape.value(node);
        return value != null && low <= value.asDouble() && value.asDouble() <= high;
    }

    private void indexValues() {
        byValue.reset(tape.size());
        for (int node = tape.size() - 1; node >= 0; node--) {
            long value = tape.shortValue(node);
            if (value != ShortTexts.NONE) {
                byValue.addFirst(hash(NodeLabels.nameIn(tape.label(node)), value), node);
            }
        }
        hasValues = true;
    }

    private void indexNames() {
        byName.reset(tape.size());
        for (int node = tape.size() - 1; node >= 0; node--) {
            byName.addFirst(NodeLabels.nameIn(tape.label(node)), node);
        }
        hasNames = true;
    }

    private static int hash(int name, long value) {
        return (int) (((value * 31 + name) * 0x9E3779B97F4A7C15L) >>> 36);
    }
}
