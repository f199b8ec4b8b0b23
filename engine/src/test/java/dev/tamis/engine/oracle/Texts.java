package dev.tamis.engine.oracle;

import java.lang.Character.UnicodeScript;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The tests on text, each done in the slowest and plainest way. */
public final class Texts {
    private static final Set<UnicodeScript> WITHOUT_SPACES =
            Set.of(UnicodeScript.HAN, UnicodeScript.HIRAGANA, UnicodeScript.KATAKANA, UnicodeScript.THAI);
    private static final Pattern MARK = Pattern.compile("\\p{M}");

    private static final Map<String, String> FOLDED = new ConcurrentHashMap<>();
    private static final Map<Filter.Like, Pattern> LIKES = new ConcurrentHashMap<>();
    private static final Map<String, com.google.re2j.Pattern> REGEXES = new ConcurrentHashMap<>();

    private Texts() {}

    /** Returns whether {@code CONTAINS} accepts the text as a phrase. */
    public static boolean isPhrase(String text) {
        return !fold(text).isEmpty();
    }

    static boolean matches(String value, String regex) {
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

    static boolean contains(String value, String phrase) {
        String text = fold(value);
        String sought = fold(phrase);
        for (int at = text.indexOf(sought); at >= 0; at = text.indexOf(sought, at + 1)) {
            if (!cutsWord(text, at) && !cutsWord(text, at + sought.length())) {
                return true;
            }
        }
        return false;
    }

    private static String fold(String original) {
        return FOLDED.computeIfAbsent(
                original,
                text -> Normalizer.normalize(text, Normalizer.Form.NFKD)
                        .replaceAll("[\\u0300-\\u036F]", "")
                        .toLowerCase(Locale.ROOT)
                        .toUpperCase(Locale.ROOT)
                        .replaceAll("[‘’]", "'")
                        .replaceAll("[\\p{IsWhite_Space}\\p{Pd}]+", " ")
                        .strip());
    }

    private static boolean cutsWord(String text, int at) {
        if (at == 0 || at == text.length()) {
            return false;
        }
        int before = text.codePointBefore(at);
        int after = text.codePointAt(at);
        if (standsAlone(before) && isMark(after)) {
            throw new Undecided("whether a mark belongs to the character before it, where each character is a word");
        }
        return joinsWord(before) && joinsWord(after);
    }

    private static boolean joinsWord(int codePoint) {
        return (Character.isLetterOrDigit(codePoint) || isMark(codePoint)) && !standsAlone(codePoint);
    }

    private static boolean standsAlone(int codePoint) {
        return (WITHOUT_SPACES.contains(UnicodeScript.of(codePoint)) || codePoint == 'ー');
    }

    private static boolean isMark(int codePoint) {
        return MARK.matcher(Character.toString(codePoint)).matches();
    }
}
