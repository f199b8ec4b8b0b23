package dev.tamis.engine.geo;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the numbers of an {@link Area}, and the areas of CAP alerts. */
final class Coordinates {
    private static final int MAX_NUMBER_LENGTH = 100;

    private static final Pattern NUMBER = Pattern.compile("[-+]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?");

    private Coordinates() {}

    /** Reads {@code lat,lon lat,lon ...} or {@code lat,lon kilometres}, and returns null for anything else. */
    static @Nullable Area ofCap(String text) {
        List<String> words = words(text);
        if (words.size() == 2) {
            double[] centre = points(words.subList(0, 1));
            double kilometres = number(words.get(1));
            return centre == null || !(kilometres >= 0)
                    ? null
                    : new Area.Circle(centre[0], centre[1], kilometres * 1_000);
        }
        double[] corners = words.size() < 3 ? null : points(words);
        return corners == null ? null : new Area.Polygon(Ring.shortWayRound(corners), List.of());
    }

    /** Cuts a text at its blanks, but for those beside a comma. */
    private static List<String> words(String text) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        boolean gap = false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c > ' ') {
                if (gap && c != ',' && !word.isEmpty() && word.charAt(word.length() - 1) != ',') {
                    words.add(word.toString());
                    word.setLength(0);
                }
                word.append(c);
            }
            gap = c <= ' ';
        }
        words.add(word.toString());
        return words;
    }

    /** Returns latitudes and longitudes by turns, or null unless each word is a point on the globe. */
    private static double @Nullable [] points(List<String> words) {
        double[] points = new double[2 * words.size()];
        for (int i = 0; i < words.size(); i++) {
            String word = words.get(i);
            int comma = word.indexOf(',');
            points[2 * i] = number(word.substring(0, Math.max(0, comma)));
            points[2 * i + 1] = Globe.wrap(number(word.substring(comma + 1)));
            if (!(Math.abs(points[2 * i]) <= 90) || Double.isNaN(points[2 * i + 1])) {
                return null;
            }
        }
        return points;
    }

    /** Returns NaN for what is no number. */
    static double number(String text) {
        return text.length() <= MAX_NUMBER_LENGTH && NUMBER.matcher(text).matches()
                ? Double.parseDouble(text)
                : Double.NaN;
    }
}
