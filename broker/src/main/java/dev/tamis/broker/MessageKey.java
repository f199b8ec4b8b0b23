package dev.tamis.broker;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What a message is about. Two messages follow each other exactly if their keys are equal.
 *
 * @param series a hash of the text, the publisher and the topics. It is negative if the message came over a link.
 */
public record MessageKey(String text, long series) {
    public static final int LONGEST = 4_096;

    /** Returns what makes the keys of one publisher's messages on these topics. One thread uses it at a time. */
    public static Function<String, MessageKey> maker(String publisher, Set<String> topics) {
        MessageDigest digest = sha256();
        StringBuilder among = new StringBuilder();
        Stream.concat(Stream.of(publisher), topics.stream().sorted())
                .forEach(name -> among.append(name.length()).append(':').append(name));
        byte[] prefix = among.append('=').toString().getBytes(StandardCharsets.UTF_8);
        return text -> {
            digest.update(prefix);
            // JSON can escape half a surrogate pair, which UTF-8 lacks. The key must equal what the log gives back.
            String stored = new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
            return new MessageKey(stored, hash(digest, stored) & Long.MAX_VALUE);
        };
    }

    /** Returns the key as it is beyond a link from that broker. Only the broker that published the message counts. */
    public MessageKey relayedFrom(String broker) {
        return series < 0 ? this : new MessageKey(text, hash(sha256(), broker + " " + series) | Long.MIN_VALUE);
    }

    public byte[] column() {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static long hash(MessageDigest digest, String text) {
        return ByteBuffer.wrap(digest.digest(text.getBytes(StandardCharsets.UTF_8)))
                .getLong();
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
