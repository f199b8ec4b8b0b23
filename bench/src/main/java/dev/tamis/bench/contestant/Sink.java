package dev.tamis.bench.contestant;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Consumes matches at the least cost. A test for whether to keep them would be timed too, once for every key. */
public class Sink implements Consumer<Object> {
    private long sum;

    /** Returns the keys that match the message, in order. */
    static int[] matches(Contestant contestant, byte[] message) throws Exception {
        int[] sorted = Keeper.of(contestant, message).keys.toArray();
        Arrays.sort(sorted);
        return sorted;
    }

    /** Returns the items that each matching query gives. */
    static Map<Integer, List<String>> results(Contestant contestant, byte[] message) throws Exception {
        return Keeper.of(contestant, message).results;
    }

    public static double meanMatches(Contestant contestant, List<byte[]> messages) throws Exception {
        long matches = 0;
        for (byte[] message : messages) {
            matches += Keeper.of(contestant, message).keys.size();
        }
        return (double) matches / messages.size();
    }

    public void add(int key) {
        sum += key;
    }

    /**
     * Takes an {@code Integer} key as a JMH blackhole would: the reference has to be produced, but is not followed.
     * Even a cast would follow it, and miss the cache once for each match in the caller's own objects.
     */
    @Override
    public void accept(Object key) {
        sum += key == this ? 0 : 1;
    }

    public void addResult(int key, List<String> items) {
        sum += items.size();
    }

    /** Returns whether the keys are compared with another contestant's, rather than only timed. */
    public boolean isChecked() {
        return this instanceof Keeper;
    }

    public long sum() {
        return sum;
    }

    /** Keeps what one message matched, to be checked. */
    private static final class Keeper extends Sink {
        final IntArrayList keys = new IntArrayList();
        final Map<Integer, List<String>> results = new HashMap<>();

        static Keeper of(Contestant contestant, byte[] message) throws Exception {
            var keeper = new Keeper();
            contestant.match(message, keeper);
            return keeper;
        }

        @Override
        public void add(int key) {
            keys.add(key);
        }

        @Override
        public void accept(Object key) {
            keys.add((Integer) key);
        }

        @Override
        public void addResult(int key, List<String> items) {
            results.put(key, items);
        }
    }
}
