package dev.tamis.toolkit.project;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Finds the edges of markup in bytes. Each search returns {@code to} or more if the bytes end first. */
final class ByteSearch {
    /** An array needs this much room past the end of a search, which reads a word at a time. */
    static final int SLACK = Long.BYTES;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private ByteSearch() {}

    static int next(byte[] bytes, int from, int to, int wanted) {
        for (int at = from; at < to; at += Long.BYTES) {
            long hits = hits((long) WORDS.get(bytes, at), wanted);
            if (hits != 0) {
                return at + first(hits);
            }
        }
        return to;
    }

    /** Finds the {@code >} that ends a tag, which is none that stands in quotes. */
    static int tagEnd(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to) {
            long word = (long) WORDS.get(bytes, at);
            long hits = hits(word, '>') | hits(word, '"') | hits(word, '\'');
            if (hits == 0) {
                at += Long.BYTES;
                continue;
            }
            at += first(hits);
            if (bytes[at] == '>') {
                return at;
            }
            at = next(bytes, at + 1, to, bytes[at]) + 1;
        }
        return to;
    }

    /** Finds the bracket that opens a DOCTYPE's own declarations, or else its end. */
    static int doctypeStop(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] != '[' && bytes[at] != '>') {
            at = (bytes[at] == '"' || bytes[at] == '\'' ? next(bytes, at + 1, to, bytes[at]) : at) + 1;
        }
        return at;
    }

    /** Finds the start of a whole occurrence. */
    static int next(byte[] bytes, int from, int to, byte[] wanted) {
        int at = next(bytes, from, to, wanted[0]);
        while (at + wanted.length <= to) {
            if (Arrays.equals(bytes, at, at + wanted.length, wanted, 0, wanted.length)) {
                return at;
            }
            at = next(bytes, at + 1, to, wanted[0]);
        }
        return to;
    }

    /** Sets the high bit of the first byte that is the wanted one. Later bytes may be marked in error. */
    private static long hits(long word, int wanted) {
        long difference = word ^ (ONES * wanted);
        return (difference - ONES) & ~difference & HIGH_BITS;
    }

    private static int first(long hits) {
        return Long.numberOfTrailingZeros(hits) >>> 3;
    }
}
