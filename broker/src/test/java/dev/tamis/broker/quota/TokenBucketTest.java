package dev.tamis.broker.quota;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class TokenBucketTest {
    private Instant now = Instant.EPOCH;
    private final Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);
    private final TokenBucket bucket = new TokenBucket(Duration.ofSeconds(1), clock);

    @Test
    void aLargeRequestPassesAndItsDebtIsPaidWhenTheWaitSays() {
        assertThat(bucket.take(350, 100)).isZero();
        assertThat(bucket.take(1, 100)).hasMillis(2_501);
        now = now.plusMillis(2_500);
        assertThat(bucket.take(1, 100)).hasMillis(1);
        now = now.plusMillis(1);
        assertThat(bucket.take(1, 100)).isZero();
    }

    @Test
    void idlenessSavesUpOnlyOnePeriod() {
        now = now.plusSeconds(3_600);
        assertThat(bucket.take(100, 100)).isZero();
        assertThat(bucket.take(1, 100)).isPositive();
        assertThat(bucket.take(1, 200)).as("a raised rate").isZero();
    }

    @Test
    void aClockThatGoesBackAddsNoDebt() {
        assertThat(bucket.take(99, 100)).isZero();
        now = now.minusSeconds(3_600);
        assertThat(bucket.take(1, 100)).isZero();
    }
}
