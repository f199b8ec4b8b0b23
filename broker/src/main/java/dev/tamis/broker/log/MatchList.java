package dev.tamis.broker.log;

import com.carrotsearch.hppc.LongArrayList;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.function.LongConsumer;

/**
 * The subscriptions that one message matched, compressed. In the order of their {@link Keys}, each is two varints: how
 * far its inbox is from the one before, and its number, less the number before if the inbox is the same.
 *
 * <pre>(inbox 5, number 1) (5, 4) (9, 2)  is  5 1  0 3  4 2</pre>
 */
public final class MatchList {
    /** Below this many keys, clearing a radix sort's counts costs more than comparing. */
    private static final int RADIX_FROM = 128;

    private static final int DIGIT_BITS = 10;
    private static final int DIGITS = 1 << DIGIT_BITS;

    private final byte[] bytes;

    MatchList(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Takes distinct keys in any order, and uses the array as scratch space. */
    public static MatchList of(long[] keys) {
        Varints.Writer out = new Varints.Writer(3 * keys.length);
        long previous = 0;
        for (long key : sorted(keys)) {
            int step = Keys.inboxOf(key) - Keys.inboxOf(previous);
            out.write(step);
            out.write(step == 0 ? key - previous : Keys.numberOf(key));
            previous = key;
        }
        return new MatchList(out.toBytes());
    }

    public int byteCount() {
        return bytes.length;
    }

    /** Returns the keys that lie in one inbox, in order. */
    public long[] keysIn(int wanted) {
        LongArrayList keys = new LongArrayList();
        Varints.Reader in = new Varints.Reader(bytes);
        int inbox = 0;
        long number = 0;
        while (in.hasNext() && inbox <= wanted) {
            int step = (int) in.next();
            inbox += step;
            number = (step == 0 ? number : 0) + in.next();
            if (inbox == wanted) {
                keys.add(Keys.key(inbox, number));
            }
        }
        return keys.toArray();
    }

    /** Gives every key, in order. */
    public void forEachKey(LongConsumer action) {
        Varints.Reader in = new Varints.Reader(bytes);
        int inbox = 0;
        long number = 0;
        while (in.hasNext()) {
            int step = (int) in.next();
            inbox += step;
            number = (step == 0 ? number : 0) + in.next();
            action.accept(Keys.key(inbox, number));
        }
    }

    /** Returns whether some inbox passes the test. */
    public boolean anyInbox(IntPredicate test) {
        Varints.Reader in = new Varints.Reader(bytes);
        for (int inbox = 0; in.hasNext(); in.next()) {
            inbox += (int) in.next();
            if (test.test(inbox)) {
                return true;
            }
        }
        return false;
    }

    /** Gives each inbox once. No subscriber has id 0, so the first step is never 0. */
    void forEachInbox(IntConsumer action) {
        Varints.Reader in = new Varints.Reader(bytes);
        int inbox = 0;
        while (in.hasNext()) {
            int step = (int) in.next();
            in.next();
            if (step != 0) {
                inbox += step;
                action.accept(inbox);
            }
        }
    }

    byte[] bytes() {
        return bytes;
    }

    /** A radix sort over only the bits in which inboxes and numbers differ, which usually takes two passes. */
    private static long[] sorted(long[] keys) {
        if (keys.length < RADIX_FROM) {
            Arrays.sort(keys);
            return keys;
        }
        long differing = 0;
        for (long key : keys) {
            differing |= key ^ keys[0];
        }
        int numberBits = Long.SIZE - Long.numberOfLeadingZeros(Keys.numberOf(differing));
        int bits = numberBits + Integer.SIZE - Integer.numberOfLeadingZeros(Keys.inboxOf(differing));
        long[] from = keys;
        long[] to = new long[keys.length];
        for (int shift = 0; shift < bits; shift += DIGIT_BITS) {
            distribute(from, to, numberBits, shift);
            long[] spare = from;
            from = to;
            to = spare;
        }
        return from;
    }

    private static void distribute(long[] from, long[] to, int numberBits, int shift) {
        int[] starts = new int[DIGITS + 1];
        for (long key : from) {
            starts[digit(key, numberBits, shift) + 1]++;
        }
        for (int digit = 1, sum = 0; digit < DIGITS; digit++) {
            sum += starts[digit];
            starts[digit] = sum;
        }
        for (long key : from) {
            to[starts[digit(key, numberBits, shift)]++] = key;
        }
    }

    private static int digit(long key, int numberBits, int shift) {
        long packed = (long) Keys.inboxOf(key) << numberBits | (key & ((1L << numberBits) - 1));
        return (int) (packed >>> shift) & (DIGITS - 1);
    }
}
