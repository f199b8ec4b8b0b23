package dev.tamis.client;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One message for one subscriber, however many of its subscriptions matched. Immutable. */
public final class Notification implements Event {
    private final JsonValue json;
    private final String cursor;

    Notification(JsonValue json) {
        this.json = json;
        // This also takes the object apart, so that no other thread has to.
        cursor = json.get("cursor").text();
    }

    /** Returns its place in the inbox, which is opaque. */
    public String cursor() {
        return cursor;
    }

    /** Returns the message's id. A replay may bring it again, under a new cursor. */
    public String messageId() {
        return json.get("messageId").text();
    }

    /** Returns what the message is about, if it has a key. */
    public Optional<String> key() {
        return json.find("key").map(JsonValue::text);
    }

    public Instant publishedAt() {
        return Instant.parse(json.get("publishedAt").text());
    }

    public List<String> topics() {
        return json.get("topics").items(JsonValue::text);
    }

    /** Returns the headers, whose names are in lower case. */
    public Map<String, String> headers() {
        return json.get("headers").members(JsonValue::text);
    }

    /** Returns the ids of the subscriptions that matched. */
    public List<String> subscriptions() {
        return json.get("subscriptions").items(JsonValue::text);
    }

    /** Returns {@code application/json} or {@code application/xml}. */
    public String contentType() {
        return json.get("contentType").text();
    }

    /** Returns the message, with its numbers as they were spelled; or nothing if every subscription transformed it. */
    public Optional<String> body() {
        return json.find("body").map(JsonValue::text);
    }

    /** Returns the result of each subscription that transforms, by id, as JSON. */
    public Map<String, String> results() {
        return json.get("results").members(JsonValue::source);
    }

    public boolean isReplayed() {
        return json.isTrue("replayed");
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
