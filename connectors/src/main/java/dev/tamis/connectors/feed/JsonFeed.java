package dev.tamis.connectors.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonToken;
import dev.tamis.broker.json.Member;
import dev.tamis.connectors.outbound.Urls;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.Piece;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.schema.MessageCheck;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An object of JSON Feed 1 or 1.1: the feed, or a part of it. A member that has the wrong type counts as missing. */
final class JsonFeed {
    private static final MessageCheck SYNTAX = new MessageCheck(ReadLimits.DEFAULT);

    /** Of one object or list, the items apart. */
    private static final int MOST_MEMBERS = 1_000;

    private final Map<String, Member> members = new HashMap<>();

    private JsonFeed(String object) {
        Member.of(object, MOST_MEMBERS).forEach(member -> members.putIfAbsent(member.key(), member));
    }

    /** Takes a text that starts as an object. Throws {@link MalformedInput} if it is no JSON Feed. */
    static JsonFeed read(String text) {
        SYNTAX.formatOf(Payload.of(text.getBytes(UTF_8)));
        JsonFeed feed = new JsonFeed(text);
        Member items = feed.members.get("items");
        if (!feed.text("version").contains("jsonfeed.org/version/")
                || items == null
                || items.type() != JsonToken.START_ARRAY) {
            throw new MalformedInput(1, 1, "it is JSON, but lacks JSON Feed's 'version' or 'items'", false);
        }
        return feed;
    }

    String title() {
        return Prose.tidy(text("title"));
    }

    /** Returns no more than so many, in the document's order. */
    Map<ItemContent, Piece> items(String url, int most) {
        Map<ItemContent, Piece> items = new LinkedHashMap<>();
        list("items", most)
                .filter(Member::isObject)
                .forEach(item -> items.putIfAbsent(
                        new JsonFeed(item.text()).story(item.text(), url),
                        new Piece(item.text().getBytes(UTF_8), UTF_8, 1, 1)));
        return items;
    }

    private ItemContent story(String json, String url) {
        Stream<String> attachments = list("attachments", MOST_MEMBERS)
                .filter(Member::isObject)
                .map(attachment -> new JsonFeed(attachment.text()).text("url"));
        String link = Stream.concat(Stream.of(text("url"), text("external_url")), attachments)
                .filter(written -> !written.isEmpty())
                .map(written -> Urls.resolve(url, Prose.tidy(written)))
                .findFirst()
                .orElse("");
        String body = Stream.concat(
                        Stream.of(text("summary"), text("content_text"), Prose.ofHtml(text("content_html"))),
                        list("tags", MOST_MEMBERS).map(JsonFeed::textOf))
                .map(Prose::tidy)
                .filter(words -> !words.isEmpty())
                .distinct()
                .collect(Collectors.joining("\n"));
        String date = Dialects.date(List.of(text("date_published"), text("date_modified")));
        return new ItemContent(text("id"), title(), link, link, date, body, Prose.tidy(json));
    }

    private String text(String key) {
        Member member = members.get(key);
        return member == null ? "" : textOf(member);
    }

    private Stream<Member> list(String key, int most) {
        Member member = members.get(key);
        return member == null || member.type() != JsonToken.START_ARRAY
                ? Stream.empty()
                : Member.of(member.text(), most).stream();
    }

    /** An id may be a number. */
    private static String textOf(Member member) {
        return member.type() == JsonToken.VALUE_STRING || member.type().isNumeric()
                ? member.text().strip()
                : "";
    }
}
