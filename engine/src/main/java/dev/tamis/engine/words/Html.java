package dev.tamis.engine.words;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.unbescape.html.HtmlEscape;

/**
 * Takes the text out of HTML, in one pass. A parser that builds a tree would take many times a message's size in memory,
 * and the order of the words needs none.
 */
public final class Html {
    /** The tags that can stand within a word. Any other parts words, as a blank does. */
    private static final Set<String> INLINE = Set.of(("a abbr b bdi bdo big cite code data del dfn em font i ins kbd"
                    + " mark q s samp small span strike strong sub sup time tt u var wbr")
            .split(" "));

    private static final Set<String> UNSEEN = Set.of("script", "style");
    private static final Pattern BLANKS = Pattern.compile("[\\s\u00A0]+");

    private final String html;
    private final String forInlineTag;
    private final StringBuilder text;

    /** Where the text that is yet to be copied starts. */
    private int copied;

    private Html(String html, String forInlineTag) {
        this.html = html;
        this.forInlineTag = forInlineTag;
        text = new StringBuilder(html.length());
    }

    /** Returns the text as a reader sees it, on one line. */
    public static String text(String html) {
        return BLANKS.matcher(new Html(html, "").read()).replaceAll(" ").strip();
    }

    static String textWithSeams(String html) {
        return new Html(html, String.valueOf(Folding.RAW_SEAM)).read();
    }

    private String read() {
        int at = html.indexOf('<');
        while (at >= 0) {
            at = html.indexOf('<', afterMarkup(at));
        }
        skip(html.length(), html.length(), "");
        return text.toString();
    }

    /** Takes what starts with a {@code <}. Where that is no markup, or is a tag that never ends, it stays text. */
    private int afterMarkup(int start) {
        if (html.startsWith("<!--", start)) {
            return skip(start, after("-->", start + 2), "");
        } else if (html.regionMatches(true, start, "<!doctype", 0, 9) || html.startsWith("<?", start)) {
            return skip(start, after(">", start), "");
        }
        int nameStart = html.startsWith("</", start) ? start + 2 : start + 1;
        int nameEnd = afterName(nameStart);
        if (nameEnd == nameStart || nameEnd == html.length() || " \t\r\n\f/>".indexOf(html.charAt(nameEnd)) < 0) {
            return nameEnd;
        }
        int end = afterAttributes(nameEnd);
        if (end < 0) {
            return html.length();
        }
        String name = html.substring(nameStart, nameEnd).toLowerCase(Locale.ROOT);
        boolean opens = nameStart == start + 1 && html.charAt(end - 2) != '/';
        return skip(
                start,
                opens && UNSEEN.contains(name) ? after(">", after("</" + name, end)) : end,
                INLINE.contains(name) ? forInlineTag : " ");
    }

    private int afterName(int start) {
        int at = start;
        while (at < html.length() && isInName(html.charAt(at), at == start)) {
            at++;
        }
        return at;
    }

    private static boolean isInName(char c, boolean first) {
        return c < 0x80 && (Character.isLetter(c) || (!first && (Character.isDigit(c) || c == ':' || c == '-')));
    }

    /** Returns the offset after the tag's {@code >}, or -1 if there is none. */
    private int afterAttributes(int start) {
        boolean beforeValue = false;
        for (int at = start; at < html.length(); at++) {
            char c = html.charAt(at);
            if (c == '>') {
                return at + 1;
            } else if (beforeValue && (c == '"' || c == '\'')) {
                at = after(String.valueOf(c), at + 1) - 1;
            }
            beforeValue = c == '=' || (beforeValue && c <= ' ');
        }
        return -1;
    }

    private int after(String end, int from) {
        for (int at = html.indexOf(end.charAt(0), from); at >= 0; at = html.indexOf(end.charAt(0), at + 1)) {
            if (html.regionMatches(true, at, end, 0, end.length())) {
                return at + end.length();
            }
        }
        return html.length();
    }

    /** Copies the text before some markup, puts something in the markup's place, and returns its end. */
    private int skip(int start, int end, String replacement) {
        String run = html.substring(copied, start);
        text.append(run.indexOf('&') < 0 ? run : HtmlEscape.unescapeHtml(run)).append(replacement);
        copied = end;
        return end;
    }
}
