package dev.tamis.cluster.partition;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.Settings;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.read.Payload;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** A cluster on paper: it places, assigns and routes as a real one does, and counts instead of sending. */
public final class DryRun {
    private final Strategy strategy;
    private final Partitioner partitioner;
    private final IntArrayList buckets = new IntArrayList();
    private final long[] records;
    private final long[] matches;
    private int[] owners;
    private long messages;
    private long neededRecords;

    /**
     * What the messages so far have come to. An imbalance is the most on a node over the least.
     *
     * @param traffic the records sent, as a share of one for each message and node
     * @param needed the same, had records gone only to nodes with a match
     */
    public record Report(
            Strategy strategy,
            double traffic,
            double needed,
            double imbalance,
            double messageImbalance,
            double matchImbalance) {}

    /** Imports the subscriptions, which are known from then on by their place in the list. */
    public DryRun(Strategy strategy, int nodes, List<Condition> conditions, Settings settings) {
        this.strategy = strategy;
        partitioner = new Partitioner(nodes * Partitioner.BUCKETS_PER_NODE, settings, strategy);
        records = new long[nodes];
        matches = new long[nodes];
        owners = Assignment.of(partitioner.subscriptions(), nodes);
        partitioner.setOwners(owners);
        buckets.add(partitioner.placeAll(conditions));
        rebalance();
    }

    public Partitioner partitioner() {
        return partitioner;
    }

    /** Adds one more subscription, which takes the next number. */
    public void subscribe(Condition condition) {
        buckets.add(partitioner.place(condition));
    }

    public int nodeOf(int subscription) {
        return owners[buckets.get(subscription)];
    }

    /** Moves buckets if the imbalance calls for it, and returns the share of the subscriptions that moved. */
    public double rebalance() {
        long[] loads = partitioner.subscriptions();
        int[] next = Assignment.of(loads, owners, records.length);
        if (Arrays.equals(next, owners)) {
            return 0;
        }
        long moved = IntStream.range(0, next.length)
                .filter(bucket -> next[bucket] != owners[bucket])
                .mapToLong(bucket -> loads[bucket])
                .sum();
        owners = next;
        partitioner.setOwners(owners);
        return (double) moved / Math.max(1, buckets.size());
    }

    /** Routes a message, given the subscriptions that it matches, and returns the nodes that get a record of it. */
    public BitSet send(Payload message, int... matched) {
        BitSet routed = partitioner.route(message);
        BitSet nodes = new BitSet();
        for (int bucket = routed.nextSetBit(0); bucket >= 0; bucket = routed.nextSetBit(bucket + 1)) {
            if (!nodes.get(owners[bucket])) {
                nodes.set(owners[bucket]);
                records[owners[bucket]]++;
            }
        }
        BitSet needed = new BitSet();
        for (int subscription : matched) {
            if (!routed.get(buckets.get(subscription))) {
                throw new IllegalStateException("a message missed subscription " + subscription + ", which it matches");
            }
            needed.set(nodeOf(subscription));
            matches[nodeOf(subscription)]++;
        }
        neededRecords += needed.cardinality();
        messages++;
        return nodes;
    }

    public Report report() {
        double copies = (double) Math.max(1, messages) * records.length;
        return new Report(
                strategy,
                Arrays.stream(records).sum() / copies,
                neededRecords / copies,
                Assignment.imbalance(Assignment.byNode(partitioner.subscriptions(), owners, records.length)),
                Assignment.imbalance(records),
                Assignment.imbalance(matches));
    }

    /** Starts counting messages afresh. */
    public void forgetMessages() {
        Arrays.fill(records, 0);
        Arrays.fill(matches, 0);
        neededRecords = 0;
        messages = 0;
    }
}
