package dev.tamis.engine.words;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.tartarus.snowball.SnowballStemmer;
import org.tartarus.snowball.ext.ArabicStemmer;
import org.tartarus.snowball.ext.ArmenianStemmer;
import org.tartarus.snowball.ext.BasqueStemmer;
import org.tartarus.snowball.ext.CatalanStemmer;
import org.tartarus.snowball.ext.DanishStemmer;
import org.tartarus.snowball.ext.DutchStemmer;
import org.tartarus.snowball.ext.EnglishStemmer;
import org.tartarus.snowball.ext.EstonianStemmer;
import org.tartarus.snowball.ext.FinnishStemmer;
import org.tartarus.snowball.ext.FrenchStemmer;
import org.tartarus.snowball.ext.GermanStemmer;
import org.tartarus.snowball.ext.GreekStemmer;
import org.tartarus.snowball.ext.HindiStemmer;
import org.tartarus.snowball.ext.HungarianStemmer;
import org.tartarus.snowball.ext.IndonesianStemmer;
import org.tartarus.snowball.ext.IrishStemmer;
import org.tartarus.snowball.ext.ItalianStemmer;
import org.tartarus.snowball.ext.LithuanianStemmer;
import org.tartarus.snowball.ext.NepaliStemmer;
import org.tartarus.snowball.ext.NorwegianStemmer;
import org.tartarus.snowball.ext.PortugueseStemmer;
import org.tartarus.snowball.ext.RomanianStemmer;
import org.tartarus.snowball.ext.RussianStemmer;
import org.tartarus.snowball.ext.SerbianStemmer;
import org.tartarus.snowball.ext.SpanishStemmer;
import org.tartarus.snowball.ext.SwedishStemmer;
import org.tartarus.snowball.ext.TamilStemmer;
import org.tartarus.snowball.ext.TurkishStemmer;
import org.tartarus.snowball.ext.YiddishStemmer;

/**
 * Snowball's stemmers, by the ISO 639-1 codes of their languages.
 *
 * <p>A stemmer needs accents to know an ending, yet people leave them out. So a text is stemmed both with its accents and
 * without, as a phrase is, and it is enough that one reading of each agrees.
 */
public enum Stemmer {
    AR,
    CA,
    DA,
    DE,
    EL,
    EN,
    ES,
    ET,
    EU,
    FI,
    FR,
    GA,
    HI,
    HU,
    HY,
    ID,
    IT,
    LT,
    NB,
    NE,
    NL,
    NO,
    PT,
    RO,
    RU,
    SR,
    SV,
    TA,
    TR,
    YI;

    /** A longer word is no word of any language, and is its own stem. */
    private static final int LONGEST_WORD = 100;

    /** Snowball's English takes it as an ending, but here an apostrophe ends the word before that sees it. */
    private static final Pattern POSSESSIVE = Pattern.compile("(?<=\\p{L})'s(?![\\p{L}\\p{N}\\p{M}])|(?<=s)'(?= |$)");

    /** Takes a code in either case, and returns null if there is no stemmer for it. */
    public static @Nullable Stemmer of(String code) {
        for (Stemmer stemmer : values()) {
            if (stemmer.code().equals(code.toLowerCase(Locale.ROOT))) {
                return stemmer;
            }
        }
        return null;
    }

    /** Folds a phrase as far as it can be without changing its stems. */
    public static String phrase(String text) {
        return Folding.joined(Folding.withAccents(text));
    }

    public String code() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns the different readings of a text, folded, with each word as its stem. They have no seams. */
    public List<String> readings(String text) {
        String accented = Folding.withAccents(text);
        SnowballStemmer snowball = snowball();
        Set<String> readings = new LinkedHashSet<>();
        Set<String> spellings =
                new LinkedHashSet<>(List.of(Folding.joined(accented), accented.replace(WordBoundaries.SEAM, ' ')));
        if (this == EN && accented.indexOf('\'') >= 0) {
            List.copyOf(spellings)
                    .forEach(spelling ->
                            spellings.add(POSSESSIVE.matcher(spelling).replaceAll("")));
        }
        for (String seamless : spellings) {
            readings.add(replaceWords(seamless, word -> stem(word, snowball)));
            String bare = replaceWords(seamless, Folding::phrase);
            if (!bare.equals(seamless)) {
                readings.add(replaceWords(bare, word -> stem(word, snowball)));
            }
        }
        return List.copyOf(readings);
    }

    private static String replaceWords(String text, UnaryOperator<String> replacement) {
        StringBuilder replaced = new StringBuilder(text.length());
        int end = 0;
        for (int start = WordBoundaries.nextStart(text, 0);
                start < text.length();
                start = WordBoundaries.nextStart(text, end)) {
            replaced.append(text, end, start);
            end = WordBoundaries.end(text, start);
            replaced.append(replacement.apply(text.substring(start, end)));
        }
        return replaced.append(text, end, text.length()).toString();
    }

    private static String stem(String word, SnowballStemmer snowball) {
        if (word.length() <= LONGEST_WORD && WordBoundaries.joins(word.codePointAt(0))) {
            snowball.setCurrent(word);
            snowball.stem();
            String stem = Folding.phrase(snowball.getCurrent());
            if (WordBoundaries.isOneWord(stem)) {
                return stem;
            }
        }
        return Folding.phrase(word);
    }

    /** Each has state, and so serves one text. */
    private SnowballStemmer snowball() {
        return switch (this) {
            case AR -> new ArabicStemmer();
            case CA -> new CatalanStemmer();
            case DA -> new DanishStemmer();
            case DE -> new GermanStemmer();
            case EL -> new GreekStemmer();
            case EN -> new EnglishStemmer();
            case ES -> new SpanishStemmer();
            case ET -> new EstonianStemmer();
            case EU -> new BasqueStemmer();
            case FI -> new FinnishStemmer();
            case FR -> new FrenchStemmer();
            case GA -> new IrishStemmer();
            case HI -> new HindiStemmer();
            case HU -> new HungarianStemmer();
            case HY -> new ArmenianStemmer();
            case ID -> new IndonesianStemmer();
            case IT -> new ItalianStemmer();
            case LT -> new LithuanianStemmer();
            case NE -> new NepaliStemmer();
            case NL -> new DutchStemmer();
            case NB, NO -> new NorwegianStemmer();
            case PT -> new PortugueseStemmer();
            case RO -> new RomanianStemmer();
            case RU -> new RussianStemmer();
            case SR -> new SerbianStemmer();
            case SV -> new SwedishStemmer();
            case TA -> new TamilStemmer();
            case TR -> new TurkishStemmer();
            case YI -> new YiddishStemmer();
        };
    }
}
