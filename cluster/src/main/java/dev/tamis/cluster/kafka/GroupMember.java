package dev.tamis.cluster.kafka;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.store.PeriodicTask;
import dev.tamis.cluster.journal.Fenced;
import dev.tamis.cluster.roster.Heartbeat;
import dev.tamis.cluster.roster.Roster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidSessionTimeoutException;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node in the consumer group. It claims the buckets that Kafka assigns, and passes on each epoch's frames with none
 * missing. Whatever goes wrong, the remedy is to claim again: the dispatcher then starts afresh from the settled position.
 */
public final class GroupMember implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(GroupMember.class);
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final Duration PAUSE_AFTER_FAULT = Duration.ofSeconds(1);
    private static final Duration CHECK_PERIOD = Duration.ofSeconds(3);

    /** Takes an epoch's frames in order, from its {@link Frame.Begin} on. */
    public interface Receiver {
        void receive(long epoch, List<Frame> frames);
    }

    private final Topic topic;
    private final Roster roster;
    private final Receiver receiver;
    private final Consumer<BitSet> onClaim;

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final AtomicBoolean rebalanceWanted = new AtomicBoolean();
    private final CompletableFuture<Void> joined = new CompletableFuture<>();
    private final PeriodicTask polling;
    private volatile boolean closed;

    // Touched only by the polling thread.
    private @Nullable BitSet assigned;
    private boolean claimed;
    private long checkedAt;

    /** Frames of this epoch and earlier ones are passed over. */
    private long stale;

    private long epoch;
    private long sequence;

    /** Tells {@code onClaim} the buckets of each claim, and none when the group has dropped this node. */
    public GroupMember(Topic topic, Roster roster, Receiver receiver, Consumer<BitSet> onClaim) {
        this.topic = topic;
        this.roster = roster;
        this.receiver = receiver;
        this.onClaim = onClaim;

        consumer = topic.kafka()
                .consumer(Map.of(
                        "group.id",
                        topic.group(),
                        "client.id",
                        "tamis-" + roster.node(),
                        "auto.offset.reset",
                        "latest",
                        "partition.assignment.strategy",
                        List.of(BucketAssignor.class),
                        BucketAssignor.BOOKS,
                        new BucketAssignor.Books(roster.node(), topic.name(), topic.partitions(), roster::buckets)));
        consumer.subscribe(List.of(topic.name()), new Rebalances());
        polling = new PeriodicTask("matching buckets", PAUSE_AFTER_FAULT, this::step);
    }

    /** Completes with the first claim. It fails if before that Kafka refuses this node for a cause that will not pass. */
    public CompletableFuture<Void> joined() {
        return joined;
    }

    /** Has the group deal out the buckets again, by their present loads. */
    public void rebalance() {
        rebalanceWanted.set(true);
    }

    @Override
    public void close() {
        closed = true;
        consumer.wakeup();
        polling.close();
        consumer.close(CloseOptions.timeout(Duration.ofSeconds(2)));
    }

    private boolean step() {
        try {
            if (rebalanceWanted.getAndSet(false)) {
                consumer.enforceRebalance("the loads have drifted apart");
            }
            ConsumerRecords<byte[], byte[]> records =
                    consumer.poll(assigned != null && !claimed ? Duration.ZERO : POLL);
            if (assigned != null && claimed) {
                receive(records, assigned);
                verifyClaim(assigned);
            } else if (assigned != null) {
                claim(assigned);
            }
            return true;
        } catch (Fenced e) {
            claimed = false;
            return true;
        } catch (KafkaException | Refusal | JdbiException e) {
            if (!refusesEntry(e) && !closed) {
                LOG.warn("Matching is held up: {}", KafkaSettings.reason(e));
            }
            claimed = false;
        } catch (RuntimeException | Error e) {
            LOG.error("Matching failed, and starts afresh", e);
            claimed = false;
        }
        return false;
    }

    private boolean refusesEntry(RuntimeException failure) {
        return (failure instanceof AuthorizationException || failure instanceof InvalidSessionTimeoutException)
                && joined.completeExceptionally(failure);
    }

    /** The lane's end is found before the claim, so the epoch that answers the claim begins after it. */
    private void claim(BitSet buckets) {
        if (!buckets.isEmpty()) {
            List<TopicPartition> lane = List.of(new TopicPartition(topic.name(), buckets.nextSetBit(0)));
            consumer.pause(consumer.assignment());
            consumer.resume(lane);
            consumer.seekToEnd(lane);
            consumer.position(lane.get(0), TIMEOUT);
        }
        stale = roster.claim(buckets, Heartbeat.leaseFor(topic.kafka().sessionTimeout()));
        claimed = true;
        checkedAt = System.nanoTime();
        onClaim.accept(buckets);
        joined.complete(null);
    }

    /** A node that was paused in the middle of a claim may have overwritten this one's, and then died. */
    private void verifyClaim(BitSet buckets) {
        if (System.nanoTime() - checkedAt > CHECK_PERIOD.toNanos()) {
            checkedAt = System.nanoTime();
            claimed &= roster.buckets().stream()
                    .allMatch(bucket -> roster.node().equals(bucket.node()) == buckets.get(bucket.number()));
        }
    }

    private void receive(ConsumerRecords<byte[], byte[]> records, BitSet buckets) {
        List<Frame> frames = new ArrayList<>();
        byte[] key = topic.key();
        for (ConsumerRecord<byte[], byte[]> record : records) {
            if (!Arrays.equals(record.key(), key)) {
                continue;
            }
            SequencedFrame envelope = SequencedFrame.decode(record.value()).orElse(null);
            if (envelope == null || envelope.epoch() <= stale || envelope.epoch() < epoch) {
                continue;
            }
            if (envelope.epoch() > epoch) {
                // The earlier epoch can no longer be settled, but its changes save loading.
                pass(frames);
                epoch = envelope.epoch();
                sequence = 0;
            }
            if (envelope.sequence() < sequence) {
                continue;
            }
            if (envelope.sequence() > sequence++) {
                LOG.warn("Kafka has lost records, which will be sent again");
                throw new Fenced("records are missing");
            }
            if (envelope.frame() instanceof Frame.Begin begin
                    && !begin.buckets().equals(buckets)) {
                stale = epoch; // Another node's claim is still to come, and will end this epoch.
            } else {
                frames.add(envelope.frame());
            }
        }
        pass(frames);
    }

    private void pass(List<Frame> frames) {
        if (!frames.isEmpty()) {
            receiver.receive(epoch, frames);
            frames.clear();
        }
    }

    private final class Rebalances implements ConsumerRebalanceListener {
        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            BitSet buckets = new BitSet();
            partitions.forEach(partition -> buckets.set(partition.partition()));
            assigned = buckets;
            claimed = false;
        }

        /** The matcher keeps what it holds, since most of it will be assigned to it again. */
        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            assigned = null;
        }

        @Override
        public void onPartitionsLost(Collection<TopicPartition> partitions) {
            assigned = null;
            onClaim.accept(new BitSet());
        }
    }
}
