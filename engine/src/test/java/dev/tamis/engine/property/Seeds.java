package dev.tamis.engine.property;

import java.security.SecureRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The seeds of the property tests, which are the same in every ordinary run. {@code -Dtamis.soak=50} runs fifty times as
 * many, from a fresh one that it prints. {@code -Dtamis.seed=1234} starts from that one, and so repeats a failure.
 */
final class Seeds {
    private static final long SOAK = Long.getLong("tamis.soak", 1);
    private static final long FIRST = first();

    private Seeds() {}

    static Stream<Long> stream(int usualCount) {
        return LongStream.range(FIRST, FIRST + usualCount * SOAK).boxed();
    }

    private static long first() {
        Long given = Long.getLong("tamis.seed");
        if (given != null || SOAK == 1) {
            return given == null ? 1 : given;
        }
        long fresh = new SecureRandom().nextInt(1_000_000_000);
        System.out.printf("To repeat this run: -Dtamis.soak=%d -Dtamis.seed=%d%n", SOAK, fresh);
        return fresh;
    }
}
