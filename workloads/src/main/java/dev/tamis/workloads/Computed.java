package dev.tamis.workloads;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.SplittableRandom;

/** Limits on what must be worked out from a trade, which few trades cross. In the twin, the results are fields. */
final class Computed implements Twinned {
    /**
     * Something to put a limit on.
     *
     * @param usual about the most that a trade has
     */
    private record Measure(String expression, String field, double usual, int decimals) {}

    private static final List<Measure> MEASURES = List.of(
            new Measure("price * qty", "total", 50_000, 2),
            new Measure("(high - low) / low", "spread", 0.1, 6),
            new Measure("abs(change)", "move", 20, 3));

    /** At full scale, limits reach so many times what is usual. */
    private static final int REACH = 1_000;

    /** Where a subscription has a constant of its own, besides its limit. */
    enum Constants {
        NONE,
        /** As a factor of the whole, or added to it. */
        AROUND,
        /** Where it cannot be moved to the limit, so that no two formulas are alike. */
        WITHIN
    }

    private final Constants constants;
    private final long seed;
    private final int size;
    private final double reach;

    private record Trade(BigDecimal price, BigDecimal qty, BigDecimal high, BigDecimal low, BigDecimal change) {}

    Computed(long seed, Scale scale, Constants constants) {
        this.constants = constants;
        this.seed = seed;
        size = scale.count(constants == Constants.WITHIN ? 10_000 : 100_000);
        reach = REACH * scale.universe();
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
        return limit(number, false);
    }

    @Override
    public String twinCondition(int number) {
        return limit(number, true);
    }

    @Override
    public byte[] message(int number) {
        Trade trade = trade(number);
        return json(number, trade, "");
    }

    @Override
    public List<byte[]> twinMessages(int number) {
        Trade trade = trade(number);
        // Limits have far fewer digits, so the rounding moves no spread across one.
        BigDecimal spread = trade.high().subtract(trade.low()).divide(trade.low(), new MathContext(14));
        return List.of(json(
                number,
                trade,
                ",\"total\":" + trade.price().multiply(trade.qty()) + ",\"spread\":" + spread.toPlainString()
                        + ",\"move\":" + trade.change().abs()));
    }

    private String limit(int number, boolean onField) {
        SplittableRandom random = Draws.SUBSCRIPTION.of(seed, number);
        Measure measure = Draws.oneOf(MEASURES, random);
        long units = (long) (random.nextDouble(measure.usual() * reach) * StrictMath.pow(10, measure.decimals()));
        BigDecimal limit = BigDecimal.valueOf(units, measure.decimals());
        BigDecimal own = BigDecimal.valueOf(random.nextInt(10_001, 1_000_000), 4);
        if (onField || constants == Constants.NONE) {
            return (onField ? measure.field() : measure.expression()) + " > " + limit.toPlainString();
        } else if (constants == Constants.WITHIN) {
            // The remainder changes nothing, since no measure comes near the divisor.
            return "(" + measure.expression() + ") % " + (1_000_000 + number) + " > " + limit.toPlainString();
        }
        return random.nextBoolean()
                ? measure.expression() + " * " + own + " > "
                        + limit.multiply(own).toPlainString()
                : measure.expression() + " + " + own + " > " + limit.add(own).toPlainString();
    }

    private Trade trade(int number) {
        SplittableRandom random = Draws.MESSAGE.of(seed, number);
        int low = random.nextInt(2_000, 50_000);
        int high = low + random.nextInt(low / 10);
        return new Trade(
                BigDecimal.valueOf(random.nextInt(low, high + 1), 2),
                BigDecimal.valueOf(random.nextInt(1, 101)),
                BigDecimal.valueOf(high, 2),
                BigDecimal.valueOf(low, 2),
                BigDecimal.valueOf(random.nextInt(-2_000, 2_001), 2));
    }

    private static byte[] json(int number, Trade trade, String more) {
        return ("{\"trade\":" + number + ",\"price\":" + trade.price() + ",\"qty\":" + trade.qty() + ",\"high\":"
                        + trade.high() + ",\"low\":" + trade.low() + ",\"change\":" + trade.change() + more + "}")
                .getBytes(UTF_8);
    }
}
