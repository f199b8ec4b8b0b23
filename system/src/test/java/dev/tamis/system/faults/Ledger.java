package dev.tamis.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/**
 * What clients asked and were told, and the judge of what they then read. It uses none of the broker's code.
 *
 * <p>A write takes effect at some moment between its first sending and its answer. Where two such spans overlap, either
 * order is right; everything else is determined.
 */
final class Ledger {
    private static final long NEVER = Long.MAX_VALUE;

    private final AtomicLong clock = new AtomicLong();
    private final Map<Long, Batch> batches = new ConcurrentHashMap<>();
    private final Queue<Range> ranges = new ConcurrentLinkedQueue<>();

    final class Span {
        private volatile long sent = NEVER;
        private volatile long answered = NEVER;

        void begin() {
            sent = clock.incrementAndGet();
        }

        void end() {
            answered = clock.incrementAndGet();
        }

        boolean precedes(Span other) {
            return answered < other.sent;
        }
    }

    /** One request's messages. Without an answer it may be stored or not. */
    final class Batch {
        final long number = clock.incrementAndGet();
        final Span span = new Span();
        private final int[] values;
        private volatile List<String> ids;
        private volatile boolean refused;

        private Batch(int[] values) {
            this.values = values;
        }

        String message(int place) {
            return "{\"batch\":%d,\"place\":%d,\"value\":%d,\"text\":\"%s\"}"
                    .formatted(number, place, values[place], (number + " ").repeat(values[place] / 2));
        }

        String body() {
            StringBuilder lines = new StringBuilder();
            for (int place = 0; place < values.length; place++) {
                lines.append(message(place)).append('\n');
            }
            return lines.toString();
        }

        void acknowledge(List<String> ids) {
            span.end();
            this.ids = ids;
        }

        void refuse() {
            refused = true;
        }
    }

    /** A subscription to the values from {@code low} and below {@code high}. Its id is used once. */
    record Range(String subscriber, String id, int low, int high, Span put, Span delete) {
        String filter() {
            return "value >= " + low + " AND value < " + high;
        }
    }

    /** A notification. */
    record Seen(String cursor, String messageId, long batch, int place, int bodyHash, Set<String> subscriptions) {
        static Seen of(JsonNode notification) {
            JsonNode body = notification.get("body");
            return new Seen(
                    notification.get("cursor").asText(),
                    notification.get("messageId").asText(),
                    body.path("batch").asLong(),
                    body.path("place").asInt(),
                    body.toString().hashCode(),
                    Set.copyOf(texts(notification.path("subscriptions"))));
        }
    }

    static List<String> texts(JsonNode array) {
        List<String> texts = new ArrayList<>();
        array.forEach(element -> texts.add(element.asText()));
        return texts;
    }

    Batch batch(int... values) {
        Batch batch = new Batch(values);
        batches.put(batch.number, batch);
        return batch;
    }

    void forget(Batch unsent) {
        batches.remove(unsent.number);
    }

    Range range(String subscriber, int low, int high) {
        Range range = new Range(subscriber, "r" + clock.incrementAndGet(), low, high, new Span(), new Span());
        ranges.add(range);
        return range;
    }

    /** Returns the ids of a subscriber's subscriptions that nobody tried to delete. */
    List<String> standing(String subscriber) {
        return ranges.stream()
                .filter(range -> range.subscriber.equals(subscriber) && range.delete.sent == NEVER)
                .map(Range::id)
                .toList();
    }

    /** Checks the inbox of a subscriber that wants everything: whole batches, each once, in an order that can be. */
    void checkLog(List<Seen> log) {
        assertThat(log.stream().map(Seen::messageId).distinct().count())
                .as("distinct ids")
                .isEqualTo(log.size());
        Set<Long> stored = new HashSet<>();
        long lastSent = 0;
        int at = 0;
        while (at < log.size()) {
            Batch batch = batches.get(log.get(at).batch);
            require(batch != null, "invented", log.get(at));
            require(stored.add(batch.number), "doubled", log.get(at));
            require(!batch.refused, "stored though refused", log.get(at));
            require(batch.span.answered > lastSent, "reordered", log.get(at));
            lastSent = Math.max(lastSent, batch.span.sent);
            for (int place = 0; place < batch.values.length; place++, at++) {
                require(at < log.size() && log.get(at).batch == batch.number, "torn", batch.number);
                Seen seen = log.get(at);
                require(seen.bodyHash == batch.message(place).hashCode(), "altered", seen);
                require(batch.ids == null || batch.ids.get(place).equals(seen.messageId), "renumbered", seen);
            }
        }
        batches.values()
                .forEach(batch -> require(batch.ids == null || stored.contains(batch.number), "lost", batch.number));
    }

    /** Checks that an inbox is the part of the log that its subscriptions of the time wanted. */
    void checkInbox(String subscriber, List<Seen> inbox, List<Seen> log) {
        List<Range> own = ranges.stream()
                .filter(range -> range.subscriber.equals(subscriber))
                .toList();
        int next = 0;
        for (Seen message : log) {
            Set<String> named = Set.of();
            if (next < inbox.size() && inbox.get(next).messageId.equals(message.messageId)) {
                require(inbox.get(next).bodyHash == message.bodyHash, "altered", inbox.get(next));
                named = inbox.get(next++).subscriptions;
            }
            Batch batch = batches.get(message.batch);
            int value = batch.values[message.place];
            int allowed = 0;
            for (Range range : own) {
                if (value < range.low
                        || value >= range.high
                        || batch.span.precedes(range.put)
                        || range.delete.precedes(batch.span)) {
                    continue;
                }
                if (named.contains(range.id)) {
                    allowed++;
                } else {
                    boolean stood = range.delete.sent == NEVER || batch.span.precedes(range.delete);
                    require(!(range.put.precedes(batch.span) && stood), "missed by " + range.id, message);
                }
            }
            require(allowed == named.size(), "unwanted", message);
        }
        if (next < inbox.size()) {
            require(false, "doubled or reordered", inbox.get(next));
        }
    }

    /**
     * Checks that a webhook took all of the log, and each value's messages in its order. A message may come again after
     * a fault, but only once it has come.
     */
    void checkDelivery(List<Seen> taken, List<Seen> log) {
        Map<String, Integer> places = places(log);
        Map<Integer, Integer> latest = new HashMap<>();
        Set<String> come = new HashSet<>();
        for (Seen seen : taken) {
            int place = placeOf(seen, places, log);
            if (come.add(seen.messageId)) {
                Integer before = latest.put(batches.get(seen.batch).values[seen.place], place);
                require(before == null || before < place, "overtaken within its key", seen);
            }
        }
        log.forEach(message -> require(come.contains(message.messageId), "not delivered", message));
    }

    /** Checks that a worker ended each job of the log, and that none came again once it was acknowledged. */
    void checkJobs(Collection<Crew.Job> jobs, List<Seen> log) {
        Map<String, Integer> places = places(log);
        Map<Integer, List<Crew.Job>> byPlace =
                jobs.stream().collect(Collectors.groupingBy(job -> placeOf(job.message(), places, log)));
        for (int place = 0; place < log.size(); place++) {
            List<Crew.Job> claims = byPlace.getOrDefault(place, List.of());
            require(claims.stream().anyMatch(job -> job.acknowledgement().sent != NEVER), "job lost", log.get(place));
            for (Crew.Job done : claims) {
                boolean again =
                        claims.stream().anyMatch(job -> done.acknowledgement().precedes(job.claim()));
                require(!again, "claimed after its acknowledgement", done.message());
            }
        }
    }

    private static Map<String, Integer> places(List<Seen> log) {
        Map<String, Integer> places = new HashMap<>();
        log.forEach(message -> places.put(message.messageId, places.size()));
        return places;
    }

    private static int placeOf(Seen seen, Map<String, Integer> places, List<Seen> log) {
        Integer place = places.get(seen.messageId);
        require(place != null, "invented", seen);
        require(log.get(place).bodyHash == seen.bodyHash, "altered", seen);
        return place;
    }

    @Override
    public String toString() {
        return "%d acknowledged messages, %d refused and %d unanswered batches, %d subscriptions"
                .formatted(
                        batches.values().stream()
                                .filter(batch -> batch.ids != null)
                                .mapToLong(batch -> batch.values.length)
                                .sum(),
                        batches.values().stream().filter(batch -> batch.refused).count(),
                        batches.values().stream()
                                .filter(batch -> batch.ids == null && !batch.refused)
                                .count(),
                        ranges.size());
    }

    private static void require(boolean kept, String fault, Object where) {
        if (!kept) {
            throw new AssertionError(fault + ": " + where);
        }
    }
}
