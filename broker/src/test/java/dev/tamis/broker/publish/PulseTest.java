package dev.tamis.broker.publish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tamis.broker.publish.Pulse.Second;
import org.junit.jupiter.api.Test;

class PulseTest {
    private static final long MILLISECOND = 1_000_000;
    private static final long SECOND = 1_000 * MILLISECOND;

    /** The system's nanoseconds may be negative. */
    private long now = -3 * SECOND;

    private final Pulse pulse = new Pulse(() -> now);

    @Test
    void showsASecondOnceItIsWhole() {
        pulse.stored(98, 500, now - 2 * MILLISECOND);
        pulse.stored(2, 7, now - 300 * MILLISECOND);
        assertThat(pulse.seconds()).hasSize(72).allMatch(second -> second.messages() == 0);

        now += SECOND;
        Second last = pulse.seconds().get(71);
        assertThat(last.messages()).isEqualTo(100);
        assertThat(last.matches()).isEqualTo(507);
        assertThat(last.medianLatency().toNanos()).isCloseTo(2 * MILLISECOND, withinPercentage(5));
        assertThat(last.tailLatency().toNanos()).isCloseTo(300 * MILLISECOND, withinPercentage(5));
    }

    @Test
    void forgetsWhatIsOlderThanItsWindow() {
        pulse.stored(5, 5, now);
        now += 72 * SECOND;
        assertThat(pulse.seconds().get(0).messages()).isEqualTo(5);

        now += SECOND;
        pulse.stored(1, 0, now);
        assertThat(pulse.seconds()).allMatch(second -> second.messages() == 0);
        now += SECOND;
        assertThat(pulse.seconds().get(71).messages()).isEqualTo(1);
    }
}
