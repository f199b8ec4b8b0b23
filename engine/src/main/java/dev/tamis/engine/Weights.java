package dev.tamis.engine;

import dev.tamis.engine.condition.Path;
import dev.tamis.engine.prefilter.Prefilter;
import dev.tamis.engine.table.Footprint;
import dev.tamis.engine.terms.TermExtractor;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What a prefilter will take in the index at most, told without filing it. */
final class Weights {
    /** A term, with a row in a cluster of its own. */
    private static final int TEST_BYTES = 420;

    /** A facet, and the slot. */
    private static final int PATH_BYTES = 500;

    /** A node of the automaton, its edge and a label. */
    private static final int STEP_BYTES = 300;

    /** A term that the subscription has already: a word of its program, and perhaps a row. */
    private static final int REPEAT_BYTES = 40;

    private record Source(Path path, TermExtractor extractor) {}

    private final Set<Path> paths = new HashSet<>();
    private final Map<Source, Set<String>> texts = new HashMap<>();

    private Weights() {}

    static long of(Prefilter prefilter) {
        return PATH_BYTES + new Weights().add(prefilter);
    }

    private long add(Prefilter prefilter) {
        if (prefilter instanceof Prefilter.All all) {
            return all.parts().stream().mapToLong(this::add).sum();
        } else if (prefilter instanceof Prefilter.Any any) {
            return any.parts().stream().mapToLong(this::add).sum();
        } else if (prefilter instanceof Prefilter.Not not) {
            return add(not.part());
        } else if (prefilter instanceof Prefilter.Computed computed) {
            // Its terms are its own, though they have the path of every other formula's.
            return new Weights().add(computed.part())
                    + 2 * TEST_BYTES
                    + PATH_BYTES
                    + Footprint.of(computed.formula())
                    + Footprint.of(computed.inputs());
        } else if (prefilter instanceof Prefilter.Item item) {
            return add(item.part()) + test(item.path()) + 2 * TEST_BYTES;
        } else if (prefilter instanceof Prefilter.Proof proof) {
            return add(proof.part());
        } else if (prefilter instanceof Prefilter.Present present) {
            return test(present.path());
        } else if (prefilter instanceof Prefilter.HasText text) {
            boolean isNew = texts.computeIfAbsent(new Source(text.path(), text.extractor()), first -> new HashSet<>())
                    .add(text.text());
            return isNew ? test(text.path()) + Footprint.of(text.text()) : REPEAT_BYTES;
        } else if (prefilter instanceof Prefilter.HasNumber number) {
            return test(number.path());
        } else if (prefilter instanceof Prefilter.Range range) {
            return test(range.path());
        }
        // As code, a residual condition is smaller than as a tree by about what its steps add to the automaton.
        return TEST_BYTES + Footprint.of(prefilter);
    }

    private long test(Path path) {
        return TEST_BYTES
                + (paths.add(path)
                        ? PATH_BYTES + (long) STEP_BYTES * path.steps().size() + Footprint.of(path)
                        : 0);
    }
}
