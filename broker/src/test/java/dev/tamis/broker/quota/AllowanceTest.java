package dev.tamis.broker.quota;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.read.Payload;
import org.junit.jupiter.api.Test;

class AllowanceTest {
    @Test
    void aSubscriberDoesNotPayForThePreviousMessagesThatAPublisherChose() {
        Payload small = Payload.of(new byte[10]);
        Payload large = Payload.of(new byte[1 << 20]);

        assertThat(Allowance.nanosFor(small)).isEqualTo(201_500);
        assertThat(Allowance.nanosFor(small.after(large)))
                .isGreaterThanOrEqualTo(Allowance.nanosFor(small) + Allowance.nanosFor(large));
        assertThat(Allowance.nanosFor(small.after(small.after(large)))).isGreaterThan(Allowance.nanosFor(large));
        assertThat(Allowance.nanosForAnEvaluated(small.after(small)))
                .isEqualTo(2 * Allowance.nanosForAnEvaluated(small));
    }
}
