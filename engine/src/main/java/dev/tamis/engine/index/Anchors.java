package dev.tamis.engine.index;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.paths.PathNfa;
import dev.tamis.engine.prefilter.Narrowing;
import dev.tamis.engine.prefilter.Prefilter;
import dev.tamis.engine.program.PrefilterCode;
import dev.tamis.engine.program.Programs;
import dev.tamis.engine.terms.Vocabulary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * What the planner files a condition under when it knows nothing of the messages. A running index may choose rarer
 * anchors as it learns.
 *
 * @param postings the ways in, each with the terms and the range that a message must all have to come that way
 */
public record Anchors(List<List<Prefilter>> postings) {
    /** Plans the prefilter in structures of its own, so it takes no lock and leaves no trace. */
    public static Anchors of(Prefilter prefilter) {
        PathNfa nfa = new PathNfa();
        Vocabulary vocabulary = new Vocabulary(nfa);
        Programs programs = new Programs(nfa, vocabulary);
        int[] program = programs.write(prefilter);
        List<Posting> plan = new Planner(vocabulary.statistics(), programs, Sharing.AT_ONCE).plan(program);

        // An atom written again gets the same code, which leads from the plan's numbers back to the prefilter.
        Map<IntArrayList, Prefilter> atoms = new HashMap<>();
        Map<Integer, Prefilter> terms = new HashMap<>();
        forEachAtom(prefilter, atom -> {
            int[] code = programs.write(atom);
            int at = atom instanceof Prefilter.Computed ? PrefilterCode.DERIVED_PARTS : 0;
            if (PrefilterCode.operation(code, at) == PrefilterCode.RANGE) {
                atoms.put(IntArrayList.from(Arrays.copyOfRange(code, at, code.length)), atom);
            } else {
                terms.put(PrefilterCode.operand(code, at), atom);
            }
        });

        List<List<Prefilter>> postings = new ArrayList<>();
        for (Posting posting : plan) {
            List<Prefilter> anchors = new ArrayList<>();
            for (int key : posting.way().keys()) {
                if (key >= 0) {
                    anchors.add(Objects.requireNonNull(terms.get(key)));
                }
            }
            for (int term : posting.terms()) {
                anchors.add(Objects.requireNonNull(terms.get(term)));
            }
            if (posting.range() != Posting.NO_RANGE) {
                int[] code = Arrays.copyOfRange(program, posting.range(), PrefilterCode.next(program, posting.range()));
                anchors.add(Objects.requireNonNull(atoms.get(IntArrayList.from(code))));
            }
            anchors.removeIf(Narrowing::isEverywhere);
            postings.add(List.copyOf(anchors));
        }
        return new Anchors(List.copyOf(postings));
    }

    private static void forEachAtom(Prefilter prefilter, Consumer<Prefilter> action) {
        if (prefilter instanceof Prefilter.All all) {
            all.parts().forEach(part -> forEachAtom(part, action));
        } else if (prefilter instanceof Prefilter.Any any) {
            any.parts().forEach(part -> forEachAtom(part, action));
        } else if (prefilter instanceof Prefilter.Computed computed) {
            computed.inputs().forEach(input -> action.accept(new Prefilter.Present(input)));
            forEachAtom(
                    computed.part(),
                    atom -> action.accept(new Prefilter.Computed(computed.formula(), computed.inputs(), atom)));
        } else if (prefilter instanceof Prefilter.Item item) {
            action.accept(new Prefilter.Present(item.path()));
            forEachAtom(item.part(), action);
        } else if (!(prefilter instanceof Prefilter.Not
                || prefilter instanceof Prefilter.Proof
                || prefilter instanceof Prefilter.Residual)) {
            action.accept(prefilter);
        }
    }
}
