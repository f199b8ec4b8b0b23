package dev.tamis.connectors.feed;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What an item says, in any dialect. A part that it lacks is {@code ""}.
 *
 * @param target the link to follow
 * @param body its summary, content and categories without markup, a line each
 * @param whole all its text and attributes, which tells apart items that differ only in fields of their own
 */
record ItemContent(String guid, String title, String link, String target, String date, String body, String whole) {
    Map<String, String> headers() {
        Map<String, String> headers = new LinkedHashMap<>();
        headers.put("title", title);
        headers.put("link", link);
        headers.put("date", date);
        headers.put("text", (title + "\n" + body).strip());
        headers.values().removeIf(String::isEmpty);
        return headers;
    }
}
