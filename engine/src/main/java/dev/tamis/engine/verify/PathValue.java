package dev.tamis.engine.verify;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.paths.LazyDfa;
import dev.tamis.engine.paths.PathNfa;
import dev.tamis.engine.paths.State;
import dev.tamis.engine.prefilter.Prefilter;
import dev.tamis.engine.program.PrefilterCode;
import dev.tamis.engine.program.Programs;
import dev.tamis.engine.read.Format;
import dev.tamis.engine.read.MessageReader;
import dev.tamis.engine.read.Overflow;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.tape.PathListener;
import dev.tamis.engine.tape.Recorder;
import dev.tamis.engine.tape.Tape;
import dev.tamis.engine.terms.Vocabulary;
import dev.tamis.engine.value.Value;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the one value that a filter's path has in a message, as {@code text(path)} gives it. One thread uses it at a time. */
public final class PathValue implements PathListener {
    private static final long AUTOMATON_BYTES = 1 << 18;

    private final PathNfa nfa = new PathNfa();
    private final LazyDfa dfa = new LazyDfa(nfa, AUTOMATON_BYTES);
    private final int[] route;
    private final Tape tape;
    private final Recorder recorder;
    private final RouteWalker routes;

    /** Takes the most that it may keep of a message. */
    public PathValue(Path path, ReadLimits limits, long tapeBytes) {
        Programs programs = new Programs(nfa, new Vocabulary(nfa));
        // Any test of the value will do: it is never run, and only has the automaton keep what the route reaches.
        Condition reading =
                new Condition.Sole(path, Condition.passes(new ValueTest.TextIn(TextReading.TEXT, Set.of(""))));
        route = programs.residual(PrefilterCode.operand(programs.write(new Prefilter.Residual(reading)), 0));
        tape = new Tape(limits.numberLength(), tapeBytes);
        recorder = new Recorder(dfa, tape, this);
        routes = new RouteWalker(nfa, tape);
    }

    /** What a message turned out to be, and the value, which is null if there is none or more than one. */
    public record Found(Format format, @Nullable String value) {}

    /** Throws {@link MalformedInput}. */
    public Found of(Payload message, MessageReader reader) {
        try {
            dfa.begin(nfa.changes());
            Format format = recorder.record(message, reader);
            IntArrayList nodes = routes.reach(route, 0, Tape.NONE);
            Value only = null;
            for (int i = 0; i < nodes.size(); i++) {
                Value value = tape.value(nodes.get(i));
                if (value != null && only != null) {
                    return new Found(format, null);
                }
                only = value == null ? only : value;
            }
            return new Found(format, only == null ? null : only.text(TextReading.TEXT));
        } catch (Overflow e) {
            throw Overflow.refusal();
        } finally {
            tape.clear();
        }
    }

    @Override
    public void reached(State state) {}

    @Override
    public void completed(int node, int[] facets) {}
}
