package dev.tamis.cluster.partition;

import java.util.Arrays;
import java.util.stream.IntStream;

/** How many subscriptions each bucket holds, and which buckets share a node. */
final class Loads {
    private final long[] byBucket;
    private long total;
    private long announced;
    private int[] owners = {};
    private int[][] groups = {};
    private long[] byNode = {};

    /** Until told otherwise it takes a node to hold a run of {@link Partitioner#BUCKETS_PER_NODE}. */
    Loads(int buckets) {
        byBucket = new long[buckets];
        group(IntStream.range(0, buckets)
                .map(bucket -> bucket / Partitioner.BUCKETS_PER_NODE)
                .toArray());
    }

    /** Numbers the owners afresh from 0, so any numbers will do. */
    void group(int[] named) {
        int[] names = Arrays.stream(named).distinct().sorted().toArray();
        owners = Arrays.stream(named)
                .map(name -> Arrays.binarySearch(names, name))
                .toArray();
        groups = new int[names.length][];
        Arrays.setAll(
                groups,
                node -> IntStream.range(0, owners.length)
                        .filter(bucket -> owners[bucket] == node)
                        .toArray());
        byNode = Assignment.byNode(byBucket, owners, names.length);
    }

    void change(int bucket, long by) {
        byBucket[bucket] += by;
        byNode[owners[bucket]] += by;
        total += by;
    }

    /** Says how many more are about to come, or with 0 that they have. */
    void announce(long more) {
        announced = more == 0 ? 0 : total + more;
    }

    /** Returns the number of subscriptions, with those announced. */
    long expected() {
        return Math.max(total, announced);
    }

    int buckets() {
        return byBucket.length;
    }

    int nodes() {
        return groups.length;
    }

    long of(int bucket) {
        return byBucket[bucket];
    }

    long ofNode(int node) {
        return byNode[node];
    }

    int ownerOf(int bucket) {
        return owners[bucket];
    }

    /** Returns a node's buckets. The array is not to be changed. */
    int[] bucketsOf(int node) {
        return groups[node];
    }

    int lightest() {
        int lightest = 0;
        for (int bucket = 1; bucket < byBucket.length; bucket++) {
            lightest = byBucket[bucket] < byBucket[lightest] ? bucket : lightest;
        }
        return lightest;
    }

    long[] copy() {
        return byBucket.clone();
    }
}
