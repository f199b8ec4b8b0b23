package dev.tamis.broker.registry;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ExpirationsTest {
    private static final Instant NOON = Instant.parse("2030-01-01T12:00:00Z");

    private final Expirations expirations = new Expirations();

    @Test
    void eachMessageIsJudgedAtItsOwnTime() {
        expirations.add(1, NOON);
        expirations.add(2, NOON.plusSeconds(1));
        assertThat(expirations.expiredAt(NOON.plusSeconds(1))).accepts(1L, 2L).rejects(3L);
        assertThat(expirations.expiredAt(NOON)).accepts(1L).rejects(2L, 3L);
        assertThat(expirations.expiredAt(NOON.minusNanos(1))).rejects(1L, 2L, 3L);
    }

    @Test
    void removingTakesNoKeyFromAMatchUnderWay() {
        int all = 100_000;
        LongStream.range(0, all).forEach(key -> expirations.add(key, NOON));
        LongPredicate first = expirations.expiredAt(NOON);
        for (List<Long> keys = expirations.toDelete(NOON, 100);
                !keys.isEmpty();
                keys = expirations.toDelete(NOON, 100)) {
            assertThat(keys).allMatch(expirations.expiredAt(NOON)::test);
            keys.forEach(expirations::remove);
        }
        assertThat(LongStream.range(0, all).filter(first).count()).isEqualTo(all);
        assertThat(LongStream.range(0, all).filter(expirations.expiredAt(NOON))).isEmpty();
        assertThat(expirations.bytes()).isZero();
    }

    @Test
    void aKeyIsDeletedOnceAndStaysExpiredWhileTheMatcherHoldsIt() {
        expirations.add(1, NOON);
        assertThat(expirations.toDelete(NOON.minusNanos(1), 10)).isEmpty();
        assertThat(expirations.toDelete(NOON, 10)).containsExactly(1L);
        expirations.noteDeleted(1);
        assertThat(expirations.toDelete(NOON, 10)).isEmpty();
        assertThat(expirations.expiredAt(NOON)).accepts(1L);
    }
}
