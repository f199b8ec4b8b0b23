package dev.tamis.cluster.kafka;

import dev.tamis.broker.Refusal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deals out buckets by their load, which Kafka's own assignors ignore. Each member names its node, and whichever of them
 * Kafka asks reads the loads and the present owners from the roster. Kafka makes it by reflection.
 */
public final class BucketAssignor implements ConsumerPartitionAssignor, Configurable {
    static final String BOOKS = "tamis.books";

    private static final Logger LOG = LoggerFactory.getLogger(BucketAssignor.class);

    /** What the assignor is configured with, under {@link #BOOKS}. */
    record Books(
            String node,
            String topic,
            int bucketCount,
            Supplier<List<dev.tamis.broker.local.Cluster.Bucket>> buckets) {}

    private @Nullable Books configured;

    @Override
    public void configure(Map<String, ?> configuration) {
        configured = (Books) configuration.get(BOOKS);
    }

    @Override
    public String name() {
        return "tamis-load";
    }

    @Override
    public ByteBuffer subscriptionUserData(Set<String> topics) {
        return StandardCharsets.UTF_8.encode(Objects.requireNonNull(configured).node());
    }

    @Override
    public GroupAssignment assign(org.apache.kafka.common.Cluster metadata, GroupSubscription group) {
        Books books = Objects.requireNonNull(configured);
        Map<String, Subscription> members = new TreeMap<>(group.groupSubscription());
        List<String> nodes = members.values().stream()
                .map(member -> StandardCharsets.UTF_8
                        .decode(member.userData().duplicate())
                        .toString())
                .toList();
        int[] owners = owners(books, nodes);

        Map<String, Assignment> assignments = new HashMap<>();
        for (String member : members.keySet()) {
            int node = assignments.size();
            assignments.put(
                    member,
                    new Assignment(IntStream.range(0, owners.length)
                            .filter(bucket -> owners[bucket] == node)
                            .mapToObj(bucket -> new TopicPartition(books.topic(), bucket))
                            .toList()));
        }
        return new GroupAssignment(assignments);
    }

    private static int[] owners(Books books, List<String> nodes) {
        long[] loads = new long[books.bucketCount()];
        int[] owners = new int[books.bucketCount()];
        Arrays.fill(owners, dev.tamis.cluster.partition.Assignment.NOBODY);
        try {
            for (var bucket : books.buckets().get()) {
                loads[bucket.number()] = bucket.subscriptions();
                if (bucket.node() != null && nodes.contains(bucket.node())) {
                    owners[bucket.number()] = nodes.indexOf(bucket.node());
                }
            }
        } catch (Refusal e) {
            LOG.warn("Buckets are dealt out evenly, without their loads, because {}", e.getMessage());
        }
        return dev.tamis.cluster.partition.Assignment.of(loads, owners, nodes.size());
    }
}
