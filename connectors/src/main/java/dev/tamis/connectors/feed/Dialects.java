package dev.tamis.connectors.feed;

import dev.tamis.connectors.outbound.Urls;
import dev.tamis.engine.read.XmlElement;
import dev.tamis.engine.value.Times;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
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

    static boolean isAtom(XmlElement element) {
        return ATOM.contains(element.namespace());
    }

    /** Takes the URL that relative links start from. */
    static ItemContent story(XmlElement item, String url) {
        String link = link(item, url);
        return new ItemContent(
                first(Stream.concat(
                        Stream.concat(fields(item, "guid"), fields(item, "id").filter(id -> isOwn(id, item)))
                                .map(XmlElement::allText),
                        Stream.of(item.attributeIgnoringCase("about")))),
                title(item),
                link,
                first(Stream.concat(alerts(item).map(alert -> resolve(alert, url)), Stream.of(link))),
                date(item),
                body(item),
                Prose.tidy(item.allText()
                        + attributeValues(item, new ArrayList<>()).stream().collect(Collectors.joining(" ", " ", ""))));
    }

    /** Adds those of the elements within it too. Items are remembered by these, so their order must not change. */
    private static List<String> attributeValues(XmlElement element, List<String> values) {
        Map<String, String> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        element.attributes().forEach((name, value) -> byName.putIfAbsent(name.getLocalPart(), value));
        values.addAll(byName.values());
        element.children().forEach(child -> attributeValues(child, values));
        return values;
    }

    static String title(XmlElement holder) {
        return first(fields(holder, "title").map(Prose::ofTitle));
    }

    private static String link(XmlElement item, String url) {
        Stream<XmlElement> alternates = fields(item, "link")
                .filter(link -> Set.of("", "alternate").contains(link.attributeIgnoringCase("rel")));
        Stream<XmlElement> permalinks = item.childrenIgnoringCase("guid")
                .filter(guid -> !guid.attributeIgnoringCase("isPermaLink").equalsIgnoreCase("false"))
                .filter(guid ->
                        guid.allText().startsWith("http://") || guid.allText().startsWith("https://"));
        Stream<XmlElement> enclosures = Stream.concat(
                item.childrenIgnoringCase("enclosure"),
                item.childrenIgnoringCase("link")
                        .filter(link -> link.attributeIgnoringCase("rel").equals("enclosure")));
        return first(
                Stream.concat(alternates, Stream.concat(permalinks, enclosures)).map(element -> resolve(element, url)));
    }

    /** A warning's entry often links to a web page first, and to its CAP document after that. */
    private static Stream<XmlElement> alerts(XmlElement item) {
        return Stream.concat(item.childrenIgnoringCase("link"), item.childrenIgnoringCase("enclosure"))
                .filter(link -> link.attributeIgnoringCase("type")
                        .matches("(?i)application/(cap|common-alerting-protocol)\\+xml.*"));
    }

    private static String resolve(XmlElement link, String url) {
        String written =
                first(Stream.of(link.attributeIgnoringCase("href"), link.attributeIgnoringCase("url"), link.allText()));
        return written.isEmpty() ? "" : Urls.resolve(base(link, url), Prose.tidy(written));
    }

    private static String base(XmlElement element, String url) {
        XmlElement parent = element.parent();
        String outer = parent == null ? url : base(parent, url);
        String base = element.attributeIgnoringCase("base");
        return base.isEmpty() ? outer : Urls.resolve(outer, base);
    }

    private static String date(XmlElement item) {
        return date(DATES.stream()
                .flatMap(name -> fields(item, name))
                .map(date -> Prose.tidy(date.allText()))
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

    private static String body(XmlElement item) {
        Stream<XmlElement> fields = item.children().stream()
                .flatMap(child -> child.localName().equals("group") ? child.children().stream() : Stream.of(child));
        return fields.flatMap(Dialects::words)
                .filter(words -> !words.isEmpty())
                .distinct()
                .collect(Collectors.joining("\n"));
    }

    private static Stream<String> words(XmlElement field) {
        if (CATEGORIES.contains(field.localName())) {
            return Stream.of(field.attributeIgnoringCase("term"), field.attributeIgnoringCase("label"), field.allText())
                    .map(Prose::tidy);
        }
        return BODIES.contains(field.localName()) ? Stream.of(Prose.of(field)) : Stream.empty();
    }

    /** Returns the children of that name, those of the item's own dialect first. */
    private static Stream<XmlElement> fields(XmlElement item, String name) {
        return item.childrenIgnoringCase(name)
                .sorted(Comparator.comparing(field -> !field.namespace().equals(item.namespace())));
    }

    private static boolean isOwn(XmlElement field, XmlElement item) {
        return field.namespace().equals(item.namespace()) || isAtom(field);
    }

    private static String first(Stream<String> texts) {
        return texts.filter(text -> !text.isEmpty()).findFirst().orElse("");
    }
}
