package dev.tamis.connectors.feed;

import dev.tamis.engine.read.XmlElement;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Entities;
import org.jsoup.parser.Tag;

/** Gives the words of an element without markup, whichever way its dialect wraps them. */
final class Prose {
    private static final Pattern BLANKS = Pattern.compile("[\\s\\h\\p{Cntrl}]+");
    private static final Pattern ENTITY = Pattern.compile("&#?\\w+;");

    private Prose() {}

    /** Reads a summary or content, which in RSS is HTML and in Atom says what it is. */
    static String of(XmlElement element) {
        String type = element.attributeIgnoringCase("type").toLowerCase(Locale.ROOT);
        if (!element.children().isEmpty()) {
            StringBuilder html = new StringBuilder();
            writeHtml(element, type.contains("xml") || type.equals("xhtml"), html);
            return ofHtml(html.toString());
        }
        String text = element.attributeIgnoringCase("mode").equals("base64")
                ? fromBase64(element.allText())
                : element.allText();
        if (type.contains("html") || (type.isEmpty() && !Dialects.isAtom(element))) {
            return ofHtml(text);
        }
        // Any other media type is in Base64, and has no words.
        return type.contains("/") && !type.startsWith("text/") && !type.contains("xml") ? "" : tidy(text);
    }

    /** Reads a title. RSS does not say whether it is HTML, and {@code List<String>} should keep its end. */
    static String ofTitle(XmlElement element) {
        if (!element.attributeIgnoringCase("type").isEmpty()
                || !element.children().isEmpty()) {
            return of(element);
        }
        Brackets brackets = new Brackets(element.allText());
        return brackets.showHtml() || ENTITY.matcher(element.allText()).find()
                ? withoutTags(brackets.escape(false))
                : tidy(element.allText());
    }

    static String ofHtml(String html) {
        return withoutTags(new Brackets(html).escape(true));
    }

    /** Items are remembered by what this gives, so a change would publish old ones again. */
    static String tidy(String text) {
        return BLANKS.matcher(text).replaceAll(" ").strip();
    }

    private static String withoutTags(String html) {
        return tidy(
                html.indexOf('<') < 0 && html.indexOf('&') < 0
                        ? html
                        : Jsoup.parse(html).text());
    }

    private static void writeHtml(XmlElement element, boolean textIsPlain, StringBuilder html) {
        boolean isTitle = isInTitle(element);
        for (int i = 0; i <= element.children().size(); i++) {
            html.append(textIsPlain ? Entities.escape(element.textBefore(i)) : element.textBefore(i));
            if (i < element.children().size()) {
                XmlElement child = element.children().get(i);
                // The fields of foreign XML are separate, though HTML would run unknown tags together.
                boolean isHtml = child.namespace().equals(element.namespace())
                        || child.namespace().endsWith("/xhtml");
                if (isHtml && isTitle && !Tag.isKnownTag(child.localName().toLowerCase(Locale.ROOT))) {
                    // The feed wrote List<String> unescaped, and the repair made an element of it.
                    writeHtml(
                            child,
                            textIsPlain,
                            html.append("&lt;").append(child.localName()).append("&gt;"));
                    continue;
                }
                String tag = Tag.isKnownTag(child.localName()) && isHtml ? child.localName() : "div";
                writeHtml(child, textIsPlain, html.append('<').append(tag).append('>'));
                html.append("</").append(tag).append('>');
            }
        }
    }

    private static boolean isInTitle(XmlElement element) {
        XmlElement parent = element.parent();
        return element.localName().equals("title") || (parent != null && isInTitle(parent));
    }

    private static String fromBase64(String text) {
        try {
            return new String(Base64.getMimeDecoder().decode(text), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException notBase64) {
            return text;
        }
    }
}
