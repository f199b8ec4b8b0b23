package dev.tamis.engine.oracle;

import dev.tamis.engine.regex.RegularExpression;
import dev.tamis.engine.regex.Searcher;
import dev.tamis.engine.value.RegexMeter;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The tests on text, each done in the slowest and plainest way. */
public final class Texts {
    private static final Map<Filter.Like, Pattern> LIKES = new ConcurrentHashMap<>();
    private static final Map<String, com.google.re2j.Pattern> REGEXES = new ConcurrentHashMap<>();

    private Texts() {}

    static boolean matches(String value, String regex) {
        if (regex.contains("\\b") && value.chars().anyMatch(c -> c >= 0x80)) {
            // RE2/J alone knows no such words. This is held to a backtracking matcher in a test of its own.
            return new Searcher(0, RegexMeter::new).finds(RegularExpression.compile(regex, Integer.MAX_VALUE), value);
        }
        return REGEXES.computeIfAbsent(regex, com.google.re2j.Pattern::compile)
                .matcher(value)
                .find();
    }

    static boolean isKindOf(String value, String kind) {
        return value.equals(kind)
                || (value.startsWith(kind) && value.substring(kind.length()).matches("(?s)\\s*[/>].*"));
    }

    static boolean like(String value, Filter.Like like) {
        return LIKES.computeIfAbsent(like, Texts::toRegex)
                .matcher(like.ignoreCase() ? oneCase(value) : value)
                .matches();
    }

    private static Pattern toRegex(Filter.Like like) {
        StringBuilder regex = new StringBuilder();
        boolean escaped = false;
        for (int codePoint : like.pattern().codePoints().toArray()) {
            String character = Character.toString(codePoint);
            if (!escaped && character.equals(like.escape())) {
                escaped = true;
            } else if (!escaped && (codePoint == '%' || codePoint == '_')) {
                regex.append(codePoint == '%' ? ".*" : ".");
            } else {
                regex.append(Pattern.quote(like.ignoreCase() ? oneCase(character) : character));
                escaped = false;
            }
        }
        return Pattern.compile(regex.toString(), Pattern.DOTALL);
    }

    /** Maps character to character, so that {@code _} still stands for one of the original's. */
    private static String oneCase(String text) {
        StringBuilder out = new StringBuilder();
        text.codePoints().forEach(c -> out.appendCodePoint(Character.toLowerCase(Character.toUpperCase(c))));
        return out.toString();
    }
}
