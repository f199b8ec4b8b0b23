package dev.tamis.broker.registry;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ExpirationsTest {
    @Test
    void deletingManyCopiesFewKeysAndTakesNoneFromAMatchUnderWay() {
        int all = 100_000;
        Expirations expirations = new Expirations(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));
        expirations.add(LongStream.range(0, all).boxed().collect(Collectors.toMap(key -> key, key -> Instant.EPOCH)));
        Set<Long> first = expirations.expired();

        Set<Long> last = first;
        long copied = 0;
        for (List<Long> keys = expirations.toDelete(100); !keys.isEmpty(); keys = expirations.toDelete(100)) {
            assertThat(last.containsAll(keys)).isTrue();
            expirations.remove(keys);
            Set<Long> now = expirations.expired();
            copied += now == last ? 0 : now.size();
            last = now;
        }

        assertThat(copied).isLessThan(all);
        assertThat(last).isEmpty();
        assertThat(first.size()).isEqualTo(all);
    }
}
