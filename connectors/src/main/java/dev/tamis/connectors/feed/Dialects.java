package dev.tamis.connectors.feed;

import dev.tamis.connectors.outbound.Urls;
import dev.tamis.engine.value.Times;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Knows where RSS 0.9x, 1.0 and 2.0, Atom 0.3 and 1.0, and their usual modules keep the parts of an item. */
final class Dialects {
    private static final Set<String> ATOM = Set.of("http://www.w3.org/2005/Atom", "http://purl.org/atom/ns#");
    private static final List<String> DATES =
            List.of("pubDate", "published", "issued", "date", "updated", "modified", "created");
    private static final Set<String> BODIES = Set.of("description", "summary", "content", "encoded", "body");
    private static final Set<String> CATEGORIES = Set.of("category", "subject");

    private Dialects() {}

    static boolean isAtom(Element element) {
        return ATOM.contains(element.namespace);
    }

    /** Takes the URL that relative links start from. */
    static Story story(Element item, String url) {
        String link = link(item, url);
        return new Story(
                first(Stream.concat(
                        Stream.concat(fields(item, "guid"), fields(item, "id").filter(id -> isOwn(id, item)))
                                .map(Element::text),
                        Stream.of(item.attribute("about")))),
                title(item),
                link,
                first(Stream.concat(alerts(item).map(alert -> resolve(alert, url)), Stream.of(link))),
                date(item),
                body(item),
                Prose.tidy(item.text() + item.attributeValues().collect(Collectors.joining(" ", " ", ""))));
    }

    static String title(Element holder) {
        return first(fields(holder, "title").map(Prose::ofTitle));
    }

    private static String link(Element item, String url) {
        Stream<Element> alternates =
                fields(item, "link").filter(link -> Set.of("", "alternate").contains(link.attribute("rel")));
        Stream<Element> permalinks = item.children("guid")
                .filter(guid -> !guid.attribute("isPermaLink").equalsIgnoreCase("false"))
                .filter(guid -> guid.text().startsWith("http://") || guid.text().startsWith("https://"));
        Stream<Element> enclosures = Stream.concat(
                item.children("enclosure"),
                item.children("link").filter(link -> link.attribute("rel").equals("enclosure")));
        return first(
                Stream.concat(alternates, Stream.concat(permalinks, enclosures)).map(element -> resolve(element, url)));
    }

    /** A warning's entry often links to a web page first, and to its CAP document after that. */
    private static Stream<Element> alerts(Element item) {
        return Stream.concat(item.children("link"), item.children("enclosure"))
                .filter(link ->
                        link.attribute("type").matches("(?i)application/(cap|common-alerting-protocol)\\+xml.*"));
    }

    private static String resolve(Element link, String url) {
        String written = first(Stream.of(link.attribute("href"), link.attribute("url"), link.text()));
        return written.isEmpty() ? "" : Urls.resolve(base(link, url), Prose.tidy(written));
    }

    private static String base(Element element, String url) {
        String outer = element.parent == null ? url : base(element.parent, url);
        return element.attribute("base").isEmpty() ? outer : Urls.resolve(outer, element.attribute("base"));
    }

    private static String date(Element item) {
        return date(DATES.stream()
                .flatMap(name -> fields(item, name))
                .map(date -> Prose.tidy(date.text()))
                .toList());
    }

    /** Returns the first that can be read in ISO 8601 and UTC, or else the first as it was written. */
    static String date(List<String> written) {
        Stream<String> read = written.stream()
                .map(Times::parse)
                .filter(Objects::nonNull)
                .map(BigDecimal::longValue)
                .map(millis -> Instant.ofEpochMilli(millis).toString());
        return first(Stream.concat(read, written.stream()));
    }

    private static String body(Element item) {
        Stream<Element> fields = item.children.stream()
                .flatMap(child -> child.name.equals("group") ? child.children.stream() : Stream.of(child));
        return fields.flatMap(Dialects::words)
                .filter(words -> !words.isEmpty())
                .distinct()
                .collect(Collectors.joining("\n"));
    }

    private static Stream<String> words(Element field) {
        if (CATEGORIES.contains(field.name)) {
            return Stream.of(field.attribute("term"), field.attribute("label"), field.text())
                    .map(Prose::tidy);
        }
        return BODIES.contains(field.name) ? Stream.of(Prose.of(field)) : Stream.empty();
    }

    /** Returns the children of that name, those of the item's own dialect first. */
    private static Stream<Element> fields(Element item, String name) {
        return item.children(name).sorted(Comparator.comparing(field -> !field.namespace.equals(item.namespace)));
    }

    private static boolean isOwn(Element field, Element item) {
        return field.namespace.equals(item.namespace) || isAtom(field);
    }

    private static String first(Stream<String> texts) {
        return texts.filter(text -> !text.isEmpty()).findFirst().orElse("");
    }
}
