package dev.tamis.engine.tape;

import dev.tamis.engine.paths.LazyDfa;
import dev.tamis.engine.paths.Need;
import dev.tamis.engine.paths.PathNode;
import dev.tamis.engine.paths.Shedding;
import dev.tamis.engine.paths.State;
import dev.tamis.engine.read.EventView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Finds the paths that filled a tape, from a sample of its nodes by weight, and sheds them. */
final class Heaviest {
    private static final int SAMPLES = 256;

    /** A node that takes this share of the tape is too long. Lesser ones are too many. */
    private static final int LONG_SHARE = 8;

    private record Remedy(PathNode path, boolean dropsValues) {}

    private final LazyDfa dfa;
    private final Shedding shedding;
    private final Map<Remedy, Long> savings = new HashMap<>();

    Heaviest(LazyDfa dfa, Shedding shedding) {
        this.dfa = dfa;
        this.shedding = shedding;
    }

    static boolean isLong(long bytes, Tape tape) {
        return bytes > tape.room.most() / LONG_SHARE;
    }

    void sample(Tape tape) {
        tape.closeAll();
        long stride = Math.max(1, tape.room.used() / SAMPLES);
        long weight = 0;
        for (int node = 0; node < tape.size(); node++) {
            long bytes = tape.bytes(node);
            weight += bytes;
            if (weight >= stride) {
                add(tape.state(node), weight, isLong(bytes, tape));
                weight = 0;
            }
        }
    }

    /** Blames the values of this state for what the nodes do not account for, which is the index's numbers. */
    void addNumbers(State state, Tape tape) {
        tape.closeAll();
        long bytes = tape.room.used()
                - IntStream.range(0, tape.size()).mapToLong(tape::bytes).sum();
        if (isLong(bytes, tape)) {
            add(state, bytes, true);
        }
    }

    /** Hides from event patterns the key of the string that was being read, or else the keys that fill their view. */
    void shedKeys(EventView view, boolean inString, Tape tape, double share) {
        if (inString && view.wantsString()) {
            shedding.dropEventKey(unmarked(view.lastKey()));
        } else if (view.bytes() > tape.room.used()) {
            view.heaviestKeys(share).forEach(key -> shedding.dropEventKey(unmarked(key)));
        }
    }

    /** Blames the paths that want a string that was too long to read, and those that want the words of a node around it. */
    void addString(State string, List<State> open, Tape tape) {
        add(string, tape.room.most(), true);
        open.stream()
                .filter(around -> around.need().compareTo(Need.WORDS) >= 0)
                .forEach(around -> add(around, tape.room.most(), true));
    }

    /** Blames the paths that want a node of this state. */
    void add(State state, long bytes, boolean isLong) {
        for (PathNode path : dfa.retrace(state)) {
            boolean readsValue = path.need().compareTo(Need.VALUE) >= 0 && shedding.reads(path);
            boolean keepsNode = path.need() != Need.NOTHING && shedding.keeps(path) != Need.NOTHING;
            // Markup cannot pass, even where only a facet wants it.
            boolean dropsValues = isLong || (!keepsNode && path.need() == Need.MARKUP);
            if (dropsValues ? readsValue : keepsNode) {
                savings.merge(new Remedy(path, dropsValues), bytes, Long::sum);
            }
        }
    }

    /** Sheds each path that weighs at least this share of the heaviest. */
    void shed(double share) {
        long most = savings.values().stream().mapToLong(Long::longValue).max().orElse(0);
        savings.forEach((remedy, bytes) -> {
            if (bytes >= share * most && remedy.dropsValues()) {
                shedding.dropValues(remedy.path());
            } else if (bytes >= share * most) {
                shedding.dropNodes(remedy.path());
            }
        });
    }

    private static String unmarked(String key) {
        return key.startsWith("@") ? key.substring(1) : key;
    }
}
