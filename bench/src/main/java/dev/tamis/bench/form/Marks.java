package dev.tamis.bench.form;

import java.time.Instant;
import java.time.LocalDate;
import java.util.Locale;
import java.util.regex.Pattern;

/** Fills a text's <code>${marks}</code> with the word, number, time and place that belong to one number. */
final class Marks {
    private static final Pattern MARK = Pattern.compile("\\$\\{(\\w+)}");
    private static final Instant FIRST = Instant.parse("2020-01-01T00:00:00Z");
    private static final int LETTERS = 7;
    private static final long WORDS = 8_031_810_176L; // 26 to the 7th
    private static final int PLACES_IN_A_ROW = 500;

    private Marks() {}

    static String fill(String text, int number) {
        return MARK.matcher(text).replaceAll(mark -> value(mark.group(1), number));
    }

    private static String value(String mark, int n) {
        // Places are a tenth of a degree apart.
        int lat = n / PLACES_IN_A_ROW;
        int lon = n % PLACES_IN_A_ROW;
        return switch (mark) {
            case "n" -> Integer.toString(n);
            case "word" -> word(n);
            case "WORD" -> word(n).toUpperCase(Locale.ROOT);
            case "time" -> FIRST.plusSeconds(n).toString();
            case "day" -> LocalDate.of(2020, 1, 1).plusDays(n).toString();
            case "ip" -> "10." + (n >> 15) + "." + (n >> 7 & 255) + "." + (n << 1 & 255);
            case "lat" -> Double.toString(lat / 10.0);
            case "lon" -> Double.toString(lon / 10.0);
            case "area" ->
                corner(lat - 0.3, lon - 0.3) + " " + corner(lat - 0.3, lon + 0.3) + " " + corner(lat + 0.3, lon);
            default -> throw new IllegalArgumentException("no mark is called " + mark);
        };
    }

    private static String corner(double lat, double lon) {
        return (float) (lat / 10) + "," + (float) (lon / 10);
    }

    /** The factor is prime to 26, so no two numbers have the same word. */
    private static String word(int n) {
        var word = new StringBuilder();
        for (long rest = (n + 1) * 2_654_435_761L % WORDS; word.length() < LETTERS; rest /= 26) {
            word.append((char) ('a' + rest % 26));
        }
        return word.toString();
    }
}
