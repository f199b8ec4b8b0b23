package dev.tamis.client;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A job of a {@link Group}, leased to one worker: a message, and whose subscriptions it matched. Immutable. */
public final class Claim {
    /**
     * One subscriber's share of a job.
     *
     * @param results the result of each of its subscriptions that transforms, by id, as JSON
     */
    public record Match(String subscriber, List<String> subscriptions, Map<String, String> results) {}

    private final JsonValue json;
    private final Notification message;

    Claim(JsonValue json) {
        this.json = json;
        message = new Notification(json);
    }

    /** Returns what names this lease, which is opaque. */
    public String receipt() {
        return json.get("receipt").text();
    }

    /** Returns how often the job has been claimed, this time included. */
    public int attempt() {
        return (int) json.get("attempt").number();
    }

    /** Returns the job's place in the log, which is the same in each attempt. */
    public String cursor() {
        return message.cursor();
    }

    public String messageId() {
        return message.messageId();
    }

    public Instant publishedAt() {
        return message.publishedAt();
    }

    public List<String> topics() {
        return message.topics();
    }

    /** Returns the headers, whose names are in lower case. */
    public Map<String, String> headers() {
        return message.headers();
    }

    /** Returns {@code application/json} or {@code application/xml}. */
    public String contentType() {
        return message.contentType();
    }

    /** Returns the message, with its numbers as they were spelled; or nothing if every subscription transformed it. */
    public Optional<String> body() {
        return message.body();
    }

    public List<Match> matches() {
        return json.get("matches")
                .items(match -> new Match(
                        match.get("subscriber").text(),
                        match.get("subscriptions").items(JsonValue::text),
                        match.find("results")
                                .map(results -> results.members(JsonValue::source))
                                .orElse(Map.of())));
    }

    /** Returns whether jobs before this one were lost, as when retention took them before they were claimed. */
    public boolean followsGap() {
        return json.isTrue("gap");
    }

    /** Returns all of it as the broker sent it: one line of JSON. */
    public String json() {
        return json.source();
    }

    @Override
    public String toString() {
        return json();
    }
}
