package dev.tamis.cluster.kafka;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * The cluster's topic, with a partition for each bucket. It holds nothing that the journal cannot give again.
 *
 * @param group the consumer group. Its records have this as their key, and it passes over all others.
 */
public record Topic(KafkaSettings kafka, String name, String group, int partitions) {
    private static final int MOST_REPLICAS = 3;
    private static final Map<String, String> BRIEF = Map.of(
            "cleanup.policy",
            "delete",
            "retention.ms",
            "3600000",
            "segment.ms",
            "600000",
            "segment.bytes",
            "67108864",
            "max.message.bytes",
            "" + KafkaSettings.LARGEST_BATCH);

    byte[] key() {
        return group.getBytes(StandardCharsets.UTF_8);
    }

    /** Makes the topic if it is missing. Throws {@link KafkaException} with the cause. */
    public void ensure() {
        try (Admin admin = kafka.admin()) {
            int found;
            try {
                found = admin.describeTopics(List.of(name))
                        .allTopicNames()
                        .get()
                        .values()
                        .iterator()
                        .next()
                        .partitions()
                        .size();
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                    throw e;
                }
                short replicas = (short) Math.min(
                        MOST_REPLICAS, admin.describeCluster().nodes().get().size());
                admin.createTopics(List.of(new NewTopic(name, partitions, replicas).configs(BRIEF)))
                        .all()
                        .get();
                return;
            }
            if (found < partitions) {
                admin.createPartitions(Map.of(name, NewPartitions.increaseTo(partitions)))
                        .all()
                        .get();
            }
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof TopicExistsException)) {
                throw new KafkaException(e.getCause());
            }
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }
}
