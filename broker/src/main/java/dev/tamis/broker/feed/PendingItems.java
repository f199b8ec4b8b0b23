package dev.tamis.broker.feed;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tamis.broker.feed.FeedPoller.Item;
import dev.tamis.broker.json.Json;
import dev.tamis.broker.json.Member;
import dev.tamis.engine.read.Payload;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The items of one feed whose linked documents have yet to come. They are kept because a feed may drop them first. */
final class PendingItems {
    /** For so long after its first failure, an item is asked for even if it has left the feed. */
    private static final Duration TIMEOUT = Duration.ofDays(1);

    private static final int MOST_ITEMS = 1_000;
    private static final int MOST_CHARACTERS = 2 << 20;

    private record Late(Item item, Instant since) {}

    /** By target, the oldest first. */
    private final Map<String, Late> late = new LinkedHashMap<>();

    PendingItems(String stored) {
        for (Member entry : Member.of(stored)) {
            List<Member> parts = Member.of(entry.text());
            Payload label = new Payload(
                    new byte[0], null, Json.readStringsByKey(parts.get(2).text()), Set.of());
            Item item = new Item(label, parts.get(0).text(), marks(parts.get(3)), marks(parts.get(4)), null);
            late.put(item.target(), new Late(item, Instant.parse(parts.get(1).text())));
        }
    }

    boolean has(Item item) {
        return late.containsKey(item.target());
    }

    /** Returns those that are not among the new items of the present document. */
    List<Item> departed(List<Item> present) {
        Set<String> targets = present.stream().map(Item::target).collect(Collectors.toSet());
        return late.values().stream()
                .map(Late::item)
                .filter(item -> !targets.contains(item.target()))
                .toList();
    }

    boolean isOverdue(Item item, Instant now) {
        return since(item, now).plus(TIMEOUT).isBefore(now);
    }

    /** Returns the form to store of the items that are still missing, or of as many of the latest as fit. */
    String store(List<Item> missing, Instant now) {
        List<String> entries = new ArrayList<>();
        long characters = 0;
        for (int i = missing.size() - 1; i >= 0 && entries.size() < MOST_ITEMS; i--) {
            Item item = missing.get(i);
            String entry = Json.text(json -> write(json, item, since(item, now)));
            if (characters + entry.length() <= MOST_CHARACTERS) {
                characters += entry.length();
                entries.add(entry);
            }
        }
        Collections.reverse(entries);
        return "[" + String.join(",", entries) + "]";
    }

    private Instant since(Item item, Instant now) {
        return late.getOrDefault(item.target(), new Late(item, now)).since();
    }

    private static void write(JsonGenerator json, Item item, Instant since) throws IOException {
        json.writeStartArray();
        json.writeString(item.target());
        json.writeString(since.toString());
        Json.writeStrings(json, item.message().headers());
        for (List<Long> marks : List.of(item.marks(), item.telling())) {
            json.writeArray(marks.stream().mapToLong(Long::longValue).toArray(), 0, marks.size());
        }
        json.writeEndArray();
    }

    private static List<Long> marks(Member array) {
        return Json.readStrings(array.text()).stream().map(Long::valueOf).toList();
    }
}
