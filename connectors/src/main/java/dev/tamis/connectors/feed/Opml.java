package dev.tamis.connectors.feed;

import dev.tamis.broker.HttpUrl;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.feed.FeedPoller.Outline;
import dev.tamis.connectors.feed.repair.Defect;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.XmlElement;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads the list of feeds that a feed reader exports. */
final class Opml {
    private Opml() {}

    /** Throws a {@link Refusal} if the bytes are no OPML, or not all of it. */
    static Outline read(byte[] bytes) {
        Document document;
        try {
            document = Document.read(bytes, null);
        } catch (MalformedInput fault) {
            throw Refusal.of(fault);
        }
        if (!document.root().localName().equals("opml")) {
            throw Kind.MALFORMED.because(
                    "expected OPML, and the root element is <" + document.root().localName() + ">");
        } else if (document.damage().contains(Defect.CUT_OFF)) {
            throw Kind.MALFORMED.because("the OPML ends before </opml>, so feeds may be missing from it");
        }
        Map<String, String> titles = new LinkedHashMap<>();
        collect(document.root(), titles);
        return new Outline(titles, document.repairs());
    }

    private static void collect(XmlElement element, Map<String, String> titles) {
        String url = element.attributeIgnoringCase("xmlUrl");
        if (!url.isEmpty()) {
            String title = element.attributeIgnoringCase("title");
            titles.putIfAbsent(
                    canonical(url.replaceFirst("^feed:(?=http)", "").replaceFirst("^feed://", "http://")),
                    title.isEmpty() ? element.attributeIgnoringCase("text") : title);
        }
        element.children().forEach(child -> collect(child, titles));
    }

    /** What is no URL is left for the import to report. */
    private static String canonical(String url) {
        try {
            return HttpUrl.parse("'url'", url).toString();
        } catch (Refusal noUrl) {
            return url;
        }
    }
}
