package dev.tamis.engine.value;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.oracle.Dice;
import java.util.List;
import org.junit.jupiter.api.Test;

class TextKeysTest {
    @Test
    void keysNeverDecrease() {
        Dice dice = new Dice(1);
        List<Integer> edges = List.of(0, 0x2d, 0x30, 0x39, 0x7a, 0x7f, 0x80, 0x7ff, 0x800, 0xd7ff, 0xffff, 0x10ffff);
        for (int i = 0; i < 1_000; i++) {
            String start = dice.joined(0, 12, "", () -> Character.toString(dice.oneIn(2) ? '5' : dice.pick(edges)));
            List<String> texts = dice.several(
                    20, 20, () -> start + dice.joined(0, 3, "", () -> Character.toString(dice.pick(edges))));

            assertThat(texts.stream()
                            .sorted(Texts.BY_CODE_POINT)
                            .map(TextKeys::of)
                            .toList())
                    .as("%s", texts)
                    .isSorted();
        }
    }
}
