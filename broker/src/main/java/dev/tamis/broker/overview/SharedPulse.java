package dev.tamis.broker.overview;

import dev.tamis.broker.log.Archive.Volume;
import dev.tamis.broker.log.Log;
import dev.tamis.broker.publish.Pulse;
import dev.tamis.broker.publish.Pulse.Second;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The pulse of a cluster. No node sees all that is published, so this counts it in the log, reading each message's row
 * once, and only while somebody asks.
 */
final class SharedPulse {
    private static final Volume NONE = new Volume(0, 0);

    private final Log log;
    private final Clock clock;
    private final NavigableMap<Long, Volume> bySecond = new TreeMap<>();
    private long countedThrough;
    private long askedAt = Long.MIN_VALUE;

    SharedPulse(Log log, Clock clock) {
        this.log = log;
        this.clock = clock;
    }

    /** Takes this node's seconds, and keeps only their latencies. */
    synchronized List<Second> over(List<Second> own) {
        long now = clock.instant().getEpochSecond();
        long first = now - Pulse.SECONDS;
        long head = log.head();
        if (askedAt < first) {
            countedThrough = log.archive().startOf(Instant.ofEpochSecond(first), head);
        }
        log.archive()
                .volumes(countedThrough, head)
                .forEach((second, more) -> bySecond.merge(second, more, Volume::plus));
        bySecond.headMap(first).clear();
        countedThrough = head;
        askedAt = now;
        return IntStream.range(0, own.size())
                .mapToObj(i -> {
                    Volume all = bySecond.getOrDefault(first + i, NONE);
                    return new Second(
                            all.messages(),
                            all.matches(),
                            own.get(i).medianLatency(),
                            own.get(i).tailLatency());
                })
                .toList();
    }
}
