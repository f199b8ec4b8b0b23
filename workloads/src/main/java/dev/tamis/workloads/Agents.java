package dev.tamis.workloads;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;

/** Regular expressions that tell browsers, robots and devices by their {@code User-Agent}: generated, or given. */
public final class Agents implements TextSearches {
    /** Each takes two names. */
    private static final List<String> FORMS = List.of(
            "(%s)/(\\d+)\\.(\\d+)(?:\\.(\\d+))?",
            "(%s|%s)[ /](\\d+)",
            "; *(%s[^;/]{0,40})(?: Build|\\) Engine)",
            "^Mozilla.{1,200}\\b(%s)/(\\d+)",
            "(?i)%s(?:bot|[ -]?crawler)",
            "Mobile.{0,100}(%s)/\\d+.{0,100} %s$",
            "^(.{0,100})-%s/(\\d+)",
            "\\b%s[A-Z]?\\d{2,4}\\b");

    /** The names of small numbers are short, and would be found within the others. */
    private static final int FIRST_NAME = 4_000;

    private final int size;
    private final int messageCount;
    private final IntFunction<String> regexes;
    private final IntFunction<String> texts;

    Agents(long seed, Scale scale) {
        size = scale.count(1_300);
        messageCount = 16_384;
        int names = scale.choices(400);
        regexes = number -> {
            SplittableRandom random = Draws.SUBSCRIPTION.of(seed, number);
            return Draws.oneOf(FORMS, random).formatted(name(names, random), name(names, random));
        };
        texts = number -> agent(names, Draws.MESSAGE.of(seed, number));
    }

    public Agents(List<String> regexes, List<String> agents) {
        size = regexes.size();
        messageCount = agents.size();
        this.regexes = number -> regexes.get(number % regexes.size());
        texts = number -> agents.get(number % agents.size());
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public int messageCount() {
        return messageCount;
    }

    @Override
    public String regex(int number) {
        return regexes.apply(number);
    }

    @Override
    public String condition(int number) {
        return "agent MATCHES '" + regex(number).replace("'", "''") + "'";
    }

    @Override
    public String text(int number) {
        return texts.apply(number);
    }

    @Override
    public byte[] message(int number) {
        var json = new StringBuilder("{\"agent\":\"");
        for (char c : text(number).toCharArray()) {
            json.append(c < ' ' || c == '"' || c == '\\' ? "\\u%04x".formatted((int) c) : String.valueOf(c));
        }
        return json.append("\"}").toString().getBytes(UTF_8);
    }

    private static String agent(int names, SplittableRandom random) {
        if (random.nextInt(4) == 0) {
            return name(names, random) + "Bot/" + version(random) + " (+https://" + Words.word(random.nextInt(9_999))
                    + ".example/about)";
        }
        return "Mozilla/5.0 (Linux; " + name(names, random) + random.nextInt(1_000) + ") Engine/" + version(random)
                + (random.nextBoolean() ? " Mobile " : " ") + name(names, random) + "/" + version(random) + " "
                + name(names, random) + "/" + version(random);
    }

    private static String name(int names, SplittableRandom random) {
        return Words.capitalised(FIRST_NAME + random.nextInt(names));
    }

    private static String version(SplittableRandom random) {
        return random.nextInt(130) + "." + random.nextInt(10) + "." + random.nextInt(6_000);
    }
}
