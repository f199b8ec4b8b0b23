package dev.tamis.server.routes;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonToken;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.feed.Feed;
import dev.tamis.broker.feed.FeedHealth;
import dev.tamis.broker.feed.Feeds;
import dev.tamis.broker.json.Json;
import dev.tamis.broker.json.Member;
import dev.tamis.broker.json.MessageJson;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Feeds as JSON. What is written can be put back: its {@code status} is then ignored. */
final class PolledFeedJson {
    private static final String BAD_INTERVAL = "'interval' must be a whole number of seconds";
    private static final String BAD_TOPICS = "'topics' must be an array of names, such as [\"news\"]";

    private PolledFeedJson() {}

    static Feed read(byte[] body, String name) {
        Map<String, Member> members =
                Member.ofRequest(body, "url", "interval", "topics", "backfill", "identity", "follow", "name", "status");
        members.values().removeIf(Member::isNull);
        if (!text(members, "name").orElse(name).equals(name)) {
            throw Kind.MALFORMED.because("'name' is another in the body than in the address");
        }
        Member interval = members.get("interval");
        Member topics = members.get("topics");
        return new Feed(
                text(members, "url").orElseThrow(() -> Kind.MALFORMED.because("'url' is missing")),
                new Feed.Options(
                        interval == null
                                ? Feed.DEFAULT_INTERVAL
                                : interval(interval.as(JsonToken.VALUE_NUMBER_INT, BAD_INTERVAL)),
                        topics == null ? List.of() : names(topics),
                        flag(members, "backfill"),
                        text(members, "identity").map(Feed.Identity::of).orElse(Feed.Identity.GUID),
                        flag(members, "follow")));
    }

    static Duration interval(String seconds) {
        if (!seconds.matches("[0-9]{1,18}")) {
            throw Kind.MALFORMED.because(BAD_INTERVAL);
        }
        return Duration.ofSeconds(Long.parseLong(seconds));
    }

    static void write(JsonGenerator json, Feeds.Entry entry) throws IOException {
        Feed.Options options = entry.feed().options();
        json.writeStartObject();
        json.writeStringField("name", entry.name());
        json.writeStringField("url", entry.feed().url());
        json.writeNumberField("interval", options.interval().toSeconds());
        writeNames(json, "topics", options.topics());
        json.writeBooleanField("backfill", options.backfill());
        json.writeStringField("identity", options.identity().key());
        json.writeBooleanField("follow", options.follow());
        json.writeFieldName("status");
        write(json, entry.health());
        json.writeEndObject();
    }

    static void write(JsonGenerator json, Feeds.Imported imported) throws IOException {
        json.writeStartObject();
        writeNames(json, "added", imported.added());
        writeNames(json, "existing", imported.existing());
        json.writeArrayFieldStart("skipped");
        for (Map.Entry<String, String> skipped : imported.skipped().entrySet()) {
            json.writeStartObject();
            json.writeStringField("url", skipped.getKey());
            json.writeStringField("reason", skipped.getValue());
            json.writeEndObject();
        }
        json.writeEndArray();
        writeNames(json, "repairs", imported.repairs());
        json.writeEndObject();
    }

    private static void write(JsonGenerator json, FeedHealth health) throws IOException {
        json.writeStartObject();
        json.writeStringField("state", health.state().key());
        writeIfAny(json, "error", health.error());
        json.writeNumberField("failures", health.failures());
        writeTime(json, "polledAt", health.polledAt());
        writeTime(json, "succeededAt", health.succeededAt());
        writeTime(json, "nextPollAt", health.nextPollAt());
        writeIfAny(json, "title", health.document().title());
        json.writeNumberField("items", health.document().items());
        writeNames(json, "repairs", health.document().repairs());
        json.writeNumberField("published", health.items().published());
        json.writeNumberField("skipped", health.items().skipped());
        writeIfAny(json, "lastSkip", health.items().lastSkip());
        json.writeEndObject();
    }

    private static void writeNames(JsonGenerator json, String key, List<String> names) throws IOException {
        json.writeFieldName(key);
        Json.writeStrings(json, names);
    }

    private static void writeTime(JsonGenerator json, String key, @Nullable Instant time) throws IOException {
        writeIfAny(json, key, time == null ? null : MessageJson.time(time));
    }

    private static void writeIfAny(JsonGenerator json, String key, @Nullable String text) throws IOException {
        if (text != null && !text.isEmpty()) {
            json.writeStringField(key, text);
        }
    }

    private static List<String> names(Member array) {
        return Member.of(array.as(JsonToken.START_ARRAY, BAD_TOPICS)).stream()
                .map(topic -> topic.as(JsonToken.VALUE_STRING, BAD_TOPICS))
                .toList();
    }

    private static Optional<String> text(Map<String, Member> members, String key) {
        return Optional.ofNullable(members.get(key))
                .map(member -> member.as(JsonToken.VALUE_STRING, "'" + key + "' must be a string"));
    }

    private static boolean flag(Map<String, Member> members, String key) {
        Member member = members.get(key);
        if (member != null && !member.type().isBoolean()) {
            throw Kind.MALFORMED.because("'" + key + "' must be true or false");
        }
        return member != null && member.type() == JsonToken.VALUE_TRUE;
    }
}
