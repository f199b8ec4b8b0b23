package dev.tamis.broker.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.log.Matched;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.read.Payload;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each message here weighs a tenth of what a batch may grow by, since it has a copy of one long header. */
@Tag("once")
class BatchesTest {
    private static final Map<String, String> HEADERS = Map.of("long", "x".repeat((int) (Batches.GROWTH_BYTES / 10)));

    private final Engine<Long> engine = new Engine<>(Settings.DEFAULT);
    private final Batches batches = new Batches(
            payload -> engine.match(Payload.of(payload.bytes())),
            Settings.DEFAULT.messages(),
            (key, cause) -> {},
            () -> key -> false);

    @Test
    void aBatchThatGrowsTooMuchIsToldHowManyFit() {
        assertThatThrownBy(() -> match(12, () -> {}))
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.kind()).isEqualTo(Kind.TOO_LARGE))
                .hasMessageContaining("at most 10 such messages");
    }

    @Test
    void batchesShareTheirMemoryAndGiveItBack() {
        Runnable twoAtOnce = () -> match(9, () -> match(9, () -> {}));
        assertThatThrownBy(() -> match(9, twoAtOnce))
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.kind()).isEqualTo(Kind.UNAVAILABLE));

        assertThat(match(9, () -> match(9, () -> {}))).hasSize(9);
    }

    /** Runs the action while the last message is being admitted. */
    private List<Matched> match(int count, Runnable meanwhile) {
        int[] admitted = {0};
        Payload request = new Payload("{}\n".repeat(count).getBytes(UTF_8), null, HEADERS, Set.of());
        return batches.match(List.of(request), message -> {
            if (++admitted[0] == count) {
                meanwhile.run();
            }
            return message;
        });
    }
}
