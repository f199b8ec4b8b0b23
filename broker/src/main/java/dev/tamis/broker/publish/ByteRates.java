package dev.tamis.broker.publish;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.publisher.Publisher;
import dev.tamis.broker.quota.TokenBucket;
import java.time.Clock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Holds each publisher to its bytes a second, if it has a rate. */
public final class ByteRates {
    private static final int REMEMBERED = 100_000;

    private final @Nullable Integer standard;
    private final Clock clock;
    private final Cache<Long, TokenBucket> buckets = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(REMEMBERED)
            .build();

    /** Takes the rate of publishers that have none of their own. */
    public ByteRates(@Nullable Integer standard, Clock clock) {
        this.standard = standard;
        this.clock = clock;
    }

    void charge(Publisher publisher, int bytes) {
        Integer own = publisher.profile().bytesPerSecond();
        Integer rate = own == null ? standard : own;
        if (rate == null) {
            return;
        }
        Duration wait = buckets.get(publisher.id(), id -> new TokenBucket(Duration.ofSeconds(1), clock))
                .take(bytes, rate);
        if (!wait.isZero()) {
            throw Refusal.tooMany(
                    "publisher '%s' is over its rate of %d bytes a second".formatted(publisher.name(), rate), wait);
        }
    }
}
