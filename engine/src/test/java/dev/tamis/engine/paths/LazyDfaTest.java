package dev.tamis.engine.paths;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Step;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LazyDfaTest {
    private final PathNfa nfa = new PathNfa();

    @Test
    void namesThatNeverRepeatGrowNothing() {
        accept(1, "a");
        LazyDfa dfa = new LazyDfa(nfa, 1 << 20);
        visit(dfa, "first", "a");
        long bytes = dfa.bytes();

        for (int i = 0; i < 1_000; i++) {
            assertThat(visit(dfa, "name" + i, "a").accepted()).containsExactly(1);
        }
        assertThat(dfa.bytes()).isEqualTo(bytes);
        assertThat(nfa.nameCount()).isEqualTo(1);
    }

    @Test
    void aStateIsPatchedRatherThanReplaced() {
        PathNode first = accept(1, "r", "a");
        LazyDfa dfa = new LazyDfa(nfa, 1 << 20);
        State before = visit(dfa, "r", "a");

        accept(2, "a");
        assertThat(visit(dfa, "r", "a").accepted()).containsExactlyInAnyOrder(1, 2);
        accept(3, "r");
        nfa.stopAccepting(first, 1);
        assertThat(visit(dfa, "r", "a")).isSameAs(before);
        assertThat(before.accepted()).containsExactly(2);
    }

    @Test
    void theCacheStaysWithinItsBudget() {
        accept(1, "a", "b");
        LazyDfa dfa = new LazyDfa(nfa, 2_000);
        Random random = new Random(1);

        for (int i = 0; i < 3_000; i++) {
            String[] names =
                    random.ints(8, 0, 2).mapToObj(n -> n == 0 ? "a" : "b").toArray(String[]::new);
            boolean matches = String.join("", names).matches(".*a.*b");
            assertThat(visit(dfa, names).accepted()).hasSize(matches ? 1 : 0);
            assertThat(dfa.bytes()).isLessThan(2_500);
        }
    }

    /** Accepts a path of descendant steps. */
    private PathNode accept(int slot, String... names) {
        PathNode node = nfa.extend(new Path(
                PathOrigin.DOCUMENT,
                Stream.of(names)
                        .map(name -> new Step(Step.Axis.DESCENDANT, NodeKind.ELEMENT, null, name))
                        .toList()));
        nfa.accept(node, slot);
        return node;
    }

    private State visit(LazyDfa dfa, String... names) {
        dfa.begin(nfa.changes());
        State state = dfa.start(PathOrigin.DOCUMENT);
        for (String name : names) {
            state = dfa.step(state, dfa.labels().of(NodeKind.ELEMENT, "", name));
        }
        return state;
    }
}
