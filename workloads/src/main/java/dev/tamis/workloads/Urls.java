package dev.tamis.workloads;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A block list of substrings, a third of them in two parts. They and the URLs are strung from so few syllables that every
 * short stretch of a URL is in many subscriptions.
 */
public final class Urls implements TextSearches {
    private static final int SYLLABLES = 40;
    private static final int SHORTEST_PART = 6;
    private static final int URL_LENGTH = 100;

    private final long seed;
    private final int size;
    private final List<String> syllables;

    Urls(long seed, Scale scale) {
        this.seed = seed;
        size = scale.count(100_000);
        syllables = IntStream.range(0, SYLLABLES)
                .mapToObj(i -> Words.word(i) + (i % 4 == 0 ? "n" : ""))
                .toList();
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public String condition(int number) {
        return "url LIKE '%" + String.join("%", parts(number)) + "%'";
    }

    @Override
    public String regex(int number) {
        return "(?s)" + String.join(".*", parts(number));
    }

    /** One URL in four is made to hold a subscription's parts. The others match by chance. */
    @Override
    public String text(int number) {
        SplittableRandom random = Draws.MESSAGE.of(seed, number);
        var url = new StringBuilder("https://" + letters(random.nextInt(6, 13), random) + ".example");
        List<String> planted = random.nextInt(4) == 0 ? parts(random.nextInt(size)) : List.of();
        planted.forEach(part -> url.append('/').append(part));
        while (url.length() < URL_LENGTH) {
            url.append('/').append(letters(random.nextInt(6, 25), random));
        }
        return url.substring(0, URL_LENGTH);
    }

    @Override
    public byte[] message(int number) {
        return ("{\"url\":\"" + text(number) + "\"}").getBytes(UTF_8);
    }

    private List<String> parts(int number) {
        SplittableRandom random = Draws.SUBSCRIPTION.of(seed, number);
        if (random.nextInt(3) > 0) {
            return List.of(letters(random.nextInt(SHORTEST_PART, 26), random));
        }
        int length = random.nextInt(2 * SHORTEST_PART, 26);
        int first = random.nextInt(SHORTEST_PART, length - SHORTEST_PART + 1);
        return List.of(letters(first, random), letters(length - first, random));
    }

    private String letters(int length, SplittableRandom random) {
        var letters = new StringBuilder();
        while (letters.length() < length) {
            letters.append(Draws.oneOf(syllables, random));
        }
        return letters.substring(0, length);
    }
}
