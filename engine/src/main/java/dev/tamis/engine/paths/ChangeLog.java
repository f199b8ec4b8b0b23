package dev.tamis.engine.paths;

import java.util.Arrays;

/** The NFA's latest changes, from which cached states patch themselves. Only the writer appends. */
public final class ChangeLog {
    /** A state further behind than half of this is rebuilt, which by then is the cheaper way. */
    private static final int CAPACITY = 16_384;

    private NfaChange[] changes = new NfaChange[16];
    /** The name on the edge into each changed node. A state reads these alone for nearly all changes. */
    private int[] names = new int[16];

    private long base;
    private int size;

    void add(NfaChange.Kind kind, PathNode node, int id) {
        if (size == changes.length) {
            int dropped = size == CAPACITY ? size / 2 : 0;
            int end = dropped + Math.min(size * 2, CAPACITY);
            changes = Arrays.copyOfRange(changes, dropped, end);
            names = Arrays.copyOfRange(names, dropped, end);
            base += dropped;
            size -= dropped;
        }
        changes[size] = new NfaChange(kind, node, id);
        names[size++] = node.edge == null ? NodeLabels.ANY : NodeLabels.nameOf(node.edge.test);
    }

    View view() {
        return new View(changes, names, base, base + size);
    }

    /** The log up to some moment. The writer never touches this part of the arrays again. */
    public static final class View {
        private final NfaChange[] changes;
        private final int[] names;
        final long start;
        final long end;

        private View(NfaChange[] changes, int[] names, long start, long end) {
            this.changes = changes;
            this.names = names;
            this.start = start;
            this.end = end;
        }

        /** Returns the first position from that one on whose change may concern a node with the label, or the end. */
        long next(long from, long label) {
            int name = NodeLabels.nameOf(label);
            int at = (int) (from - start);
            int limit = (int) (end - start);
            while (at < limit && names[at] != name && names[at] != NodeLabels.ANY) {
                at++;
            }
            return start + at;
        }

        NfaChange get(long position) {
            return changes[(int) (position - start)];
        }
    }
}
