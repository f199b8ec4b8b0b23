package dev.tamis.workloads;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Advertising campaigns, and the requests for an advertisement. No single test is rare, but all together are. */
public final class Targeting implements Workload {
    /** A field of which a request has one value, among so many. */
    public record Attribute(String name, int values) {}

    public static final List<Attribute> ATTRIBUTES = List.of(
            new Attribute("device", 4),
            new Attribute("os", 8),
            new Attribute("browser", 12),
            new Attribute("language", 30),
            new Attribute("carrier", 60),
            new Attribute("category", 100),
            new Attribute("country", 200),
            new Attribute("city", 500));

    private static final int SEGMENTS = 20;

    private static final int SITES = 20_000;
    private static final int LONGEST_LIST = 12;
    private static final int SEGMENTS_OF_A_VISITOR = 5;
    private static final int HIGHEST_CENTS = 1_000;
    private static final double SKEW = 0.66;

    /** An attribute's value is among these, or with {@code excluded} is not. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Choice(int attribute, boolean excluded, int[] values) {}

    /**
     * One subscription.
     *
     * @param wanted the visitor is in one of these segments, or else in one of {@code these} and one of {@code those}
     * @param cents the most that it pays, and so the highest floor that a request may have
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Campaign(
            List<Choice> choices, int[] blockedSites, int[] wanted, int[] these, int[] those, int cents) {}

    private final long seed;
    private final int size;
    private final List<Zipf> values = ATTRIBUTES.stream()
            .map(attribute -> new Zipf(attribute.values(), SKEW))
            .toList();
    private final Zipf sites = new Zipf(SITES, 1);
    private final Zipf segments = new Zipf(SEGMENTS, 0);

    Targeting(long seed, Scale scale) {
        this.seed = seed;
        size = scale.count(200_000);
    }

    @Override
    public Syntax syntax() {
        return Syntax.FILTER;
    }

    @Override
    public int size() {
        return size;
    }

    public Campaign campaign(int number) {
        SplittableRandom random = Draws.SUBSCRIPTION.of(seed, number);
        List<Integer> attributes =
                new ArrayList<>(IntStream.range(0, ATTRIBUTES.size()).boxed().toList());
        Collections.shuffle(attributes, new Random(random.nextLong()));
        List<Choice> choices = new ArrayList<>();
        for (int attribute : attributes.subList(0, random.nextInt(4, 8))) {
            int longest = Math.min(LONGEST_LIST, ATTRIBUTES.get(attribute).values() / 2);
            boolean excluded = choices.size() >= 3 && random.nextInt(8) < 3;
            choices.add(new Choice(
                    attribute, excluded, distinct(values.get(attribute), random.nextInt(1, longest + 1), random)));
        }
        choices.sort((one, other) -> one.attribute() - other.attribute());
        int[] named = distinct(segments, 8, random);
        return new Campaign(
                choices,
                distinct(sites, random.nextInt(1, 11), random),
                Arrays.copyOfRange(named, 0, 2),
                Arrays.copyOfRange(named, 2, 5),
                Arrays.copyOfRange(named, 5, 8),
                random.nextInt(1, HIGHEST_CENTS));
    }

    @Override
    public String condition(int number) {
        Campaign campaign = campaign(number);
        var condition = new StringJoiner(" AND ");
        for (Choice choice : campaign.choices()) {
            String name = ATTRIBUTES.get(choice.attribute()).name();
            condition.add(name + (choice.excluded() ? " NOT" : "") + in(choice.values()));
        }
        return condition
                .add("site NOT" + in(campaign.blockedSites()))
                .add("(segments" + in(campaign.wanted()) + " OR (segments" + in(campaign.these()) + " AND segments"
                        + in(campaign.those()) + "))")
                .add("floor <= " + price(campaign.cents()))
                .toString();
    }

    @Override
    public byte[] message(int number) {
        SplittableRandom random = Draws.MESSAGE.of(seed, number);
        var json = new StringBuilder("{\"request\":" + number);
        for (int attribute = 0; attribute < ATTRIBUTES.size(); attribute++) {
            json.append(",\"" + ATTRIBUTES.get(attribute).name() + "\":\""
                    + text(values.get(attribute).draw(random)) + "\"");
        }
        return json.append(",\"site\":\"" + text(sites.draw(random)) + "\",\"segments\":[")
                .append(quoted(distinct(segments, SEGMENTS_OF_A_VISITOR, random), "\""))
                .append("],\"floor\":" + price(random.nextInt(1, HIGHEST_CENTS)) + "}")
                .toString()
                .getBytes(UTF_8);
    }

    /** Returns how a value of any field is written. */
    public static String text(int value) {
        return Words.word(100 + value);
    }

    /** Returns a number above every value of every field. */
    public static int valueLimit() {
        return SITES;
    }

    private static int[] distinct(Zipf among, int count, SplittableRandom random) {
        return IntStream.generate(() -> among.draw(random))
                .distinct()
                .limit(count)
                .toArray();
    }

    private static String in(int[] values) {
        return " IN (" + quoted(values, "'") + ")";
    }

    private static String quoted(int[] values, String quote) {
        return Arrays.stream(values)
                .mapToObj(value -> quote + text(value) + quote)
                .collect(Collectors.joining(","));
    }

    private static String price(int cents) {
        return BigDecimal.valueOf(cents, 2).toPlainString();
    }
}
