package dev.tamis.workloads;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Limits on the worth of one line of an order, each for one article. In the twin, every line is a flat message. */
final class Items implements Twinned {
    private static final int ARTICLES = 50_000;
    private static final int LINES = 10;

    /** At full scale, limits reach some hundred times what a line is worth. */
    private static final double HIGHEST_CENTS = 10_000_000;

    private final long seed;
    private final int size;
    private final Zipf articles;
    private final int highestCents;

    private record Line(String sku, int qty, BigDecimal price) {
        String members() {
            return "\"sku\":\"" + sku + "\",\"qty\":" + qty + ",\"price\":" + price;
        }

        byte[] flat() {
            return ("{" + members() + ",\"total\":" + price.multiply(BigDecimal.valueOf(qty)) + "}").getBytes(UTF_8);
        }
    }

    Items(long seed, Scale scale) {
        this.seed = seed;
        size = scale.count(500_000);
        articles = new Zipf(scale.choices(ARTICLES), 1);
        // More articles take little from the popular ones, so the limits spread out too, to keep the matches level.
        highestCents =
                (int) (HIGHEST_CENTS * scale.universe() * articles.coincidence() / new Zipf(ARTICLES, 1).coincidence());
    }

    @Override
    public Syntax syntax() {
        return Syntax.FILTER;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public String condition(int number) {
        return "ANY items (" + limit(number, "qty * price") + ")";
    }

    @Override
    public String twinCondition(int number) {
        return limit(number, "total");
    }

    @Override
    public int messageCount() {
        return 4_096;
    }

    @Override
    public byte[] message(int number) {
        return lines(number)
                .map(line -> "{" + line.members() + "}")
                .collect(Collectors.joining(",", "{\"order\":" + number + ",\"items\":[", "]}"))
                .getBytes(UTF_8);
    }

    @Override
    public List<byte[]> twinMessages(int number) {
        return lines(number).map(Line::flat).toList();
    }

    private String limit(int number, String worth) {
        SplittableRandom random = Draws.SUBSCRIPTION.of(seed, number);
        return "sku = '" + sku(random) + "' AND " + worth + " > " + BigDecimal.valueOf(random.nextInt(highestCents), 2);
    }

    private Stream<Line> lines(int number) {
        SplittableRandom random = Draws.MESSAGE.of(seed, number);
        return Stream.generate(() -> new Line(
                        sku(random), random.nextInt(1, 11), BigDecimal.valueOf(random.nextInt(100, 10_000), 2)))
                .limit(LINES);
    }

    private String sku(SplittableRandom random) {
        return "A-" + articles.draw(random);
    }
}
