package dev.tamis.engine.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.Matcher;
import dev.tamis.Message;
import dev.tamis.Subscription;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sizes at which a residual stops listing or reading values, which random documents do not reach. */
class ClimbingTest {
    private static final String FILLER = "<g><k/></g>".repeat(5_000);

    private final Matcher<String> matcher = Matcher.create();

    ClimbingTest() {
        matcher.put("equal", Subscription.xpath("/r[g]/g[k][a = '7']"));
        matcher.put("over 5", Subscription.xpath("/r[g]/g[k][a > 5]"));
        matcher.put("over 9", Subscription.xpath("/r[g]/g[k][a > 9]"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 255, 256, 257, 600})
    void aValueIsFoundBehindManyEqualOnesThatDoNotServe(int decoys) {
        String before = FILLER + "<g><a>7</a></g>".repeat(decoys);

        assertThat(matcher.match(document(before))).isEmpty();
        assertThat(matcher.match(document(before + "<g><k/><a>7</a></g>"))).containsOnly("equal", "over 5");
    }

    @ParameterizedTest
    @ValueSource(ints = {63, 64, 65, 500})
    void aNumberIsComparedHoweverLongItsText(int length) {
        String padded = " ".repeat(length - 1) + "7";

        assertThat(matcher.match(document(FILLER + "<g><k/><a>" + padded + "</a></g>")))
                .containsOnly("over 5");
    }

    private static Message document(String content) {
        return Message.of("<r>" + content + "</r>");
    }
}
