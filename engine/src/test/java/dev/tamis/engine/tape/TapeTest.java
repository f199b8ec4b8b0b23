package dev.tamis.engine.tape;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.paths.LazyDfa;
import dev.tamis.engine.paths.PathNfa;
import dev.tamis.engine.paths.State;
import org.junit.jupiter.api.Test;

class TapeTest {
    @Test
    void keepsOnlySoManyCopiesOfTheTextThatNestedElementsShare() {
        int depth = 40;
        char[] text = new char[1 << 20];
        State state = new LazyDfa(new PathNfa(), 0).nowhere();
        Tape tape = new Tape(100, 1 << 30);
        for (int node = 0; node < depth; node++) {
            tape.open(state, Tape.XML, node);
        }
        tape.text.append(text, 0, text.length);

        for (int node = depth - 1; node >= 0; node--) {
            tape.close(node);
            assertThat(tape.value(node).text(TextReading.STRING)).hasSize(text.length);
        }

        assertThat(tape.value(depth - 1)).isSameAs(tape.value(depth - 1));
        assertThat(tape.value(0)).isNotSameAs(tape.value(0));
    }
}
