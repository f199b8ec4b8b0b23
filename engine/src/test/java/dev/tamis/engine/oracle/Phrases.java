package dev.tamis.engine.oracle;

import java.lang.Character.UnicodeScript;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tartarus.snowball.SnowballStemmer;
import org.tartarus.snowball.ext.EnglishStemmer;
import org.tartarus.snowball.ext.GermanStemmer;
import org.tartarus.snowball.ext.SpanishStemmer;

/** {@code CONTAINS} and {@code prose}, by regular expressions, for the characters and tags that the generators write. */
public final class Phrases {
    public static final List<String> LANGUAGES = List.of("en", "de", "ES");

    /** Stand for XML's start and end tags in an element's text. */
    static final String OPENS = "\uE000";

    static final String CLOSES = "\uE001";

    private static final String SEAM = "\u200B";
    private static final Set<UnicodeScript> WITHOUT_SPACES = Set.of(
            UnicodeScript.HAN,
            UnicodeScript.HIRAGANA,
            UnicodeScript.KATAKANA,
            UnicodeScript.THAI,
            UnicodeScript.HANGUL);
    private static final Pattern TAGS = Pattern.compile("[" + OPENS + CLOSES + "]+");
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{Nd}\\p{M}&&[^\\u0E00-\\uD7FF]]+");

    private static final Map<String, String> TIDY = new ConcurrentHashMap<>();
    private static final Map<String, String> BARE = new ConcurrentHashMap<>();
    private static final Map<List<String>, List<String>> STEMMED = new ConcurrentHashMap<>();
    private static final Map<String, Pattern> SOUGHT = new ConcurrentHashMap<>();

    private Phrases() {}

    /** Returns whether {@code CONTAINS} accepts the text as a phrase. */
    public static boolean isPhrase(String text) {
        return !tidy(text).matches("[\\p{M} " + SEAM + "]*");
    }

    static String withGapsForTags(String text) {
        return TAGS.matcher(text)
                .replaceAll(run -> run.group().contains(OPENS) && run.group().contains(CLOSES) ? " " : SEAM);
    }

    static String prose(String html) {
        return withoutTags(html, "").replaceAll("[\\s\u00A0]+", " ").strip();
    }

    static String proseWithSeams(String html) {
        return withoutTags(html, SEAM);
    }

    static boolean contains(String value, String phrase, boolean open) {
        return isPhrase(phrase) && finds(bare(tidy(value)), bare(tidy(phrase)).replace(SEAM, ""), open);
    }

    static boolean containsStems(String value, String phrase, String language) {
        return isPhrase(phrase)
                && stemmed(tidy(value), language).stream()
                        .anyMatch(text -> stemmed(tidy(phrase).replace(SEAM, ""), language).stream()
                                .anyMatch(sought -> finds(text, sought, false)));
    }

    static boolean isLanguage(String code) {
        if (code.length() == 2 && code.chars().allMatch(Character::isLetter)) {
            if (LANGUAGES.stream().noneMatch(code::equalsIgnoreCase)) {
                throw new Undecided("a language that the oracle has no stemmer for");
            }
            return true;
        }
        return false;
    }

    private static String withoutTags(String html, String forInline) {
        return html.replaceAll("(?i)</?b>", forInline)
                .replaceAll("(?i)</?p( id='>')?>", " ")
                .replace("&amp;", "&")
                .replace("&AMP;", "&");
    }

    private static List<String> stemmed(String tidy, String language) {
        return STEMMED.computeIfAbsent(
                List.of(tidy, language),
                key -> Stream.of("", " ")
                        .map(gap -> tidy.replace(SEAM, gap))
                        .flatMap(text -> Stream.of(
                                text,
                                language.equalsIgnoreCase("en")
                                        ? text.replaceAll("(\\p{L})'s(?![\\p{L}\\p{N}\\p{M}])|(s)'(?= |$)", "$1$2")
                                        : text))
                        .flatMap(text -> Stream.of(text, bare(text)))
                        .map(text -> bare(eachWord(text, word -> stem(word, language))))
                        .toList());
    }

    private static String eachWord(String text, UnaryOperator<String> replacement) {
        return WORD.matcher(text).replaceAll(word -> replacement.apply(word.group()));
    }

    private static String stem(String word, String language) {
        SnowballStemmer stemmer = switch (language.toLowerCase(Locale.ROOT)) {
            case "en" -> new EnglishStemmer();
            case "de" -> new GermanStemmer();
            default -> new SpanishStemmer();
        };
        stemmer.setCurrent(word);
        stemmer.stem();
        return stemmer.getCurrent();
    }

    private static boolean finds(String text, String phrase, boolean open) {
        Matcher matcher = SOUGHT.computeIfAbsent(phrase, Phrases::overSeams).matcher(text);
        for (int from = 0; from < text.length() && matcher.find(from); from = matcher.start() + 1) {
            if (!cutsWord(text, matcher.start()) && (open || !cutsWord(text, matcher.end()))) {
                return true;
            }
        }
        return false;
    }

    private static Pattern overSeams(String phrase) {
        return Pattern.compile(phrase.codePoints()
                .mapToObj(c -> c == ' ' ? "[ " + SEAM + "]" : Pattern.quote(Character.toString(c)))
                .collect(Collectors.joining(SEAM + "?")));
    }

    private static String tidy(String original) {
        return TIDY.computeIfAbsent(
                original,
                text -> Normalizer.normalize(
                                text.replaceAll("[¹₂]", SEAM + "$0" + SEAM).replace("™", "®"), Normalizer.Form.NFKC)
                        .replace("®", "™")
                        .replaceAll("[\u00AD\uFE0F]", "")
                        .codePoints()
                        .mapToObj(c -> Character.toString(Character.toLowerCase(c)))
                        .collect(Collectors.joining())
                        .replaceAll("[‘’]", "'")
                        .replaceAll("[“”]", "\"")
                        .replaceAll(SEAM + "+", SEAM)
                        .replaceAll(SEAM + "?[\\p{IsWhite_Space}\\p{Pd}][\\p{IsWhite_Space}\\p{Pd}" + SEAM + "]*", " ")
                        .replaceAll("^[ " + SEAM + "]|[ " + SEAM + "]$", ""));
    }

    private static String bare(String tidy) {
        if (tidy.matches("(?s)(.*[^\\p{L}\\p{M}])?\\p{M}.*")) {
            throw new Undecided("an accent on no letter");
        }
        return BARE.computeIfAbsent(
                tidy,
                text -> Normalizer.normalize(
                        Normalizer.normalize(text, Normalizer.Form.NFD)
                                .replaceAll("[\\u0300-\\u036F]", "")
                                .replace("ß", "ss")
                                .replace("ς", "σ")
                                .replace("ø", "o"),
                        Normalizer.Form.NFC));
    }

    private static boolean cutsWord(String text, int at) {
        return at > 0 && at < text.length() && joinsWord(text.codePointBefore(at)) && joinsWord(text.codePointAt(at));
    }

    private static boolean joinsWord(int c) {
        return Character.toString(c).matches("[\\p{L}\\p{Nd}\\p{M}]")
                && c != 'ー'
                && !WITHOUT_SPACES.contains(UnicodeScript.of(c));
    }
}
