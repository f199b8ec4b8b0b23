package dev.tamis.cluster.inlet;

import dev.tamis.broker.inlet.Inlets;
import dev.tamis.broker.inlet.Inlets.Inlet;
import dev.tamis.broker.inlet.Inlets.Position;
import dev.tamis.cluster.inlet.Catalog.Topic;
import dev.tamis.cluster.kafka.KafkaSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds where to go on in a partition: at its stored position, unless Kafka has lost records before or after that. Then it
 * moves the position, and leaves a gap.
 *
 * <p>A log that was cut may have grown past the position again. The leaders' epochs then tell exactly where it was cut. A
 * Kafka that is restored from a copy repeats its epochs too, so the last record is read again as well. If that has
 * changed, only timestamps can tell the new records from the old.
 */
record Locator(Inlets inlets, KafkaSettings kafka, Catalog catalog, boolean fromEnd) {
    private static final Logger LOG = LoggerFactory.getLogger(Locator.class);
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration TIMEOUT = Duration.ofSeconds(20);
    private static final Map<String, Object> PROBING = Map.of(
            "auto.offset.reset",
            "none",
            "isolation.level",
            "read_uncommitted",
            "max.poll.records",
            1,
            "fetch.min.bytes",
            1,
            "fetch.max.wait.ms",
            10,
            "default.api.timeout.ms",
            (int) TIMEOUT.toMillis());

    /** Takes partitions of one topic. Leaves out those that have no leader, or that another node has just moved. */
    Map<TopicPartition, PartitionOffset> locate(String name, List<TopicPartition> wanted) {
        Topic topic = catalog.topic(name);
        List<TopicPartition> available = topic.available();
        List<TopicPartition> partitions =
                wanted.stream().filter(available::contains).toList();
        var starts = catalog.starts(available);
        var offered = fromEnd ? catalog.stableEnds(available) : starts;
        Map<Inlet, Long> inletsOfTopic = new LinkedHashMap<>();
        topic.partitions()
                .forEach(partition -> inletsOfTopic.put(
                        topic.inlet(partition),
                        offered.containsKey(partition) ? of(offered, partition).offset() : 0));
        Map<Inlet, Position> stored = inlets.open(inletsOfTopic).join();
        // Asked after the positions, which another node may just have moved.
        var ends = catalog.ends(partitions);
        Map<TopicPartition, PartitionOffset> places = new HashMap<>();
        try (KafkaConsumer<byte[], byte[]> probe = kafka.consumer(PROBING)) {
            for (TopicPartition partition : partitions) {
                Position position = of(stored, topic.inlet(partition));
                PartitionOffset place =
                        new PartitionOffset(topic.inlet(partition), position.next(), Witness.of(position.witness()));
                long start = of(starts, partition).offset();
                OptionalLong cut = place.next() < start
                        ? OptionalLong.of(start)
                        : findCut(probe, partition, place, start, of(ends, partition));
                (cut.isEmpty() ? Optional.of(place) : jump(partition, place, Math.max(start, cut.getAsLong())))
                        .ifPresent(found -> places.put(partition, found));
            }
        }
        return places;
    }

    private Optional<PartitionOffset> jump(TopicPartition partition, PartitionOffset from, long offset) {
        PartitionOffset to = new PartitionOffset(from.inlet(), offset, Witness.UNKNOWN);
        if (!inlets.jump(from.inlet(), from.next(), to.position()).join()) {
            return Optional.empty();
        } else if (offset > from.next()) {
            LOG.warn(
                    "Kafka deleted offsets {} to {} of {} before they were published",
                    from.next(),
                    offset - 1,
                    partition);
        } else {
            LOG.warn("Kafka has lost the end of {}, which is read again from offset {}", partition, offset);
        }
        return Optional.of(to);
    }

    /** Returns the offset from which the log is another than the one that was read, if that is before the place. */
    private static OptionalLong findCut(
            KafkaConsumer<byte[], byte[]> probe,
            TopicPartition partition,
            PartitionOffset place,
            long start,
            ListOffsetsResultInfo end) {
        Witness witness = place.witness();
        probe.assign(List.of(partition));
        if (witness.epoch() != Witness.NONE
                && witness.epoch() < end.leaderEpoch().orElse(Witness.NONE)) {
            // A consumer checks a position only if it knows the leader already.
            probe.beginningOffsets(List.of(partition));
            probe.seek(partition, witness.at(place.next()));
            try {
                probe.position(partition);
            } catch (LogTruncationException e) {
                OffsetAndMetadata divergent = e.divergentOffsets().get(partition);
                if (divergent != null) {
                    return OptionalLong.of(divergent.offset());
                }
            }
        }
        boolean changed =
                witness.offset() >= start && witness.offset() < end.offset() && hasChanged(probe, partition, witness);
        return changed || place.isBeyond(end)
                ? OptionalLong.of(
                        Math.min(changed ? witness.offset() : place.next(), firstLater(probe, partition, witness, end)))
                : OptionalLong.empty();
    }

    /** A record that compaction has taken has not changed. */
    private static boolean hasChanged(KafkaConsumer<byte[], byte[]> probe, TopicPartition partition, Witness witness) {
        probe.seek(partition, witness.offset());
        for (long began = System.nanoTime(); probe.position(partition) <= witness.offset(); ) {
            for (ConsumerRecord<byte[], byte[]> record : probe.poll(POLL)) {
                if (record.offset() == witness.offset()) {
                    return record.timestamp() != witness.timestamp();
                }
            }
            if (System.nanoTime() - began > TIMEOUT.toNanos()) {
                throw new TimeoutException("offset " + witness.offset() + " of " + partition + " did not come");
            }
        }
        return false;
    }

    private static long firstLater(
            KafkaConsumer<byte[], byte[]> probe, TopicPartition partition, Witness witness, ListOffsetsResultInfo end) {
        if (witness.offset() == Witness.NONE) {
            return end.offset();
        }
        OffsetAndTimestamp later = probe.offsetsForTimes(Map.of(partition, Math.max(0, witness.timestamp() + 1)))
                .get(partition);
        return later == null ? end.offset() : later.offset();
    }

    private static <K, V> V of(Map<K, V> map, K key) {
        return Objects.requireNonNull(map.get(key));
    }
}
