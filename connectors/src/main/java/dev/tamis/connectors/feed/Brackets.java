package dev.tamis.connectors.feed;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.parser.Tag;

/**
 * Tells the tags in a feed's text from what only stands in angle brackets, such as {@code List<String>} or {@code
 * <ann@example.org>}. Feeds seldom escape the latter, and a reader of HTML would drop it.
 */
final class Brackets {
    private static final Pattern OPENING = Pattern.compile("<(?=/?[A-Za-z])");

    /** Its groups are the slash of an end tag, the name, and the rest up to the closing bracket. */
    private static final Pattern TAG = Pattern.compile("<(/?)([A-Za-z][\\w-]*+(?::[\\w-]++)?+)(?=[\\s/>])([^<>]*+)");

    private final String text;
    private final Set<String> started = new HashSet<>();
    private final Set<String> ended = new HashSet<>();

    Brackets(String text) {
        this.text = text;
        TAG.matcher(text).results().forEach(tag -> (tag.group(1).isEmpty() ? started : ended).add(name(tag)));
    }

    /** Returns whether the text has a tag that would be one even in a field that need not hold HTML. */
    boolean showHtml() {
        return TAG.matcher(text).results().anyMatch(this::isEvident);
    }

    /**
     * Returns the text as HTML, with the brackets that start no tag escaped.
     *
     * @param declared whether the field is meant to hold HTML, so that a lone {@code <p>} is a tag too
     */
    String escape(boolean declared) {
        Matcher tag = TAG.matcher(text);
        return OPENING.matcher(text).replaceAll(opening -> {
            boolean isTag = tag.region(opening.start(), text.length()).lookingAt()
                    && (isEvident(tag) || (declared && isLikely(tag)));
            return isTag ? "<" : "&lt;";
        });
    }

    private boolean isEvident(MatchResult tag) {
        String name = name(tag);
        return (started.contains(name) && ended.contains(name))
                || name.equals("br")
                || (name.equals("img") && tag.group(3).contains("="));
    }

    private static boolean isLikely(MatchResult tag) {
        return Tag.isKnownTag(name(tag))
                || !tag.group(1).isEmpty()
                || tag.group(3).contains("=")
                || tag.group(3).endsWith("/");
    }

    private static String name(MatchResult tag) {
        return tag.group(2).toLowerCase(Locale.ROOT);
    }
}
