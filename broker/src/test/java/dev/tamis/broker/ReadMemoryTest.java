package dev.tamis.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.broker.log.ReadMemory;
import dev.tamis.broker.log.Reservation;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ReadMemoryTest {
    private static final int MIB = 1 << 20;

    private final ReadMemory memory = new ReadMemory(16 * MIB, 1_000);

    private record Reader(Reservation reservation, CompletableFuture<Long> read) {}

    @Test
    void readersOfOneMessageShareItAndOthersWaitTheirTurn() {
        Reader first = read(1, 8 * MIB);
        Reader second = read(1, 8 * MIB);
        Reader other = read(2, 8 * MIB);
        Reader small = read(3, 100_000);
        byte[] body = first.reservation().body(1, () -> new byte[1]);

        assertThat(second.reservation().body(1, () -> new byte[1])).isSameAs(body);
        assertThat(small.read()).isDone();
        first.reservation().close();
        assertThat(other.read()).isNotDone();
        second.reservation().close();
        assertThat(other.read()).isDone();
    }

    @Test
    void whateverReadersDoTheBudgetHoldsAndNobodyWaitsForNothing() {
        Random random = new Random(1);
        List<Reader> open = new ArrayList<>();
        for (int step = 0; step < 20_000 || !open.isEmpty(); step++) {
            if (step < 20_000 && random.nextInt(100) > open.size()) {
                int message = 1 + random.nextInt(12);
                open.add(read(message, (1 << message) * 2_500));
            } else {
                open.remove(random.nextInt(open.size())).reservation().close();
            }
            long waiting =
                    open.stream().filter(reader -> !reader.read().isDone()).count();
            assertThat(memory.heldBytes()).isBetween(waiting > 0 ? 1L : 0L, 16L * MIB);
            assertThat(memory.waitingReaders()).isEqualTo(waiting);
        }
        assertThat(memory.heldBytes()).isZero();
    }

    @Test
    void aLoneReaderMayExceedTheBudget() {
        assertThat(read(1, 100 * MIB).read()).isDone();
        assertThat(read(2, MIB).read()).isNotDone();
    }

    private Reader read(long message, long bytes) {
        Reservation reservation = memory.reserve(0);
        return new Reader(
                reservation,
                reservation.retrying(() -> reservation.admit(message, bytes, 0)
                        ? CompletableFuture.completedFuture(message)
                        : CompletableFuture.failedFuture(new Reservation.Shortage())));
    }
}
