package dev.tamis.engine.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DecimalsTest {
    private final Random random = new Random(1);

    @Test
    void anyNumberComparesWithAShortOneAsTheirKeysDo() {
        for (int i = 0; i < 20_000; i++) {
            BigDecimal bound = shortDecimal();
            BigDecimal number = near(bound);
            assertThat(Integer.signum(Double.compare(Decimals.key(number), Decimals.key(bound))))
                    .as("%s against %s", number, bound)
                    .isEqualTo(number.compareTo(bound));
        }
    }

    @Test
    void keysNeverDecrease() {
        for (int i = 0; i < 20_000; i++) {
            BigDecimal centre = shortDecimal().scaleByPowerOfTen(random.nextInt(200) - 100);
            BigDecimal one = near(centre);
            BigDecimal other = near(centre);
            assertThat(Decimals.key(one.min(other)))
                    .as("%s and %s", one, other)
                    .isLessThanOrEqualTo(Decimals.key(one.max(other)));
        }
    }

    @Test
    void theQuickReadingOfPlainTextGivesTheSameKey() {
        for (int i = 0; i < 20_000; i++) {
            BigDecimal number = BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(18));
            assertThat(Value.of(number.toPlainString(), 100).decimalKey()).isEqualTo(Decimals.key(number));
        }
    }

    @Test
    void aLongNumberHasItsNearestDoubleUnlessAShortOneHasThat() {
        for (int i = 0; i < 20_000; i++) {
            double nearby = random.nextGaussian() * Math.pow(10, random.nextInt(30) - 12);
            BigDecimal halfway = new BigDecimal(nearby).add(new BigDecimal(Math.ulp(nearby) / 2));
            BigDecimal ordinary = BigDecimal.valueOf(random.nextLong() >> random.nextInt(15, 64), random.nextInt(24));
            BigDecimal number = random.nextBoolean() ? near(halfway) : near(ordinary);
            BigDecimal neighbour = number.round(new MathContext(15));
            double nearest = Double.parseDouble(number.toString());
            int side = neighbour.doubleValue() == nearest ? number.compareTo(neighbour) : 0;

            assertThat(Decimals.key(number))
                    .as("%s", number)
                    .isEqualTo(side == 0 ? nearest : side > 0 ? Math.nextUp(nearest) : Math.nextDown(nearest));
        }
    }

    private BigDecimal shortDecimal() {
        long digits = random.nextLong() % (long) Math.pow(10, random.nextInt(16));
        return BigDecimal.valueOf(digits, random.nextInt(540) - 270);
    }

    private BigDecimal near(BigDecimal number) {
        return number.add(BigDecimal.valueOf(random.nextInt(19) - 9, number.scale() + random.nextInt(60)));
    }
}
