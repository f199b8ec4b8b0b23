package dev.tamis.engine.program;

import static org.assertj.core.api.Assertions.assertThat;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.prefilter.Prefilter;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class PrefilterCodeTest {
    private static final double INFINITY = Double.POSITIVE_INFINITY;

    @Test
    void everyBoundIsReadBackExactly() {
        double[] bounds = bounds();
        for (double low : bounds) {
            for (double high : bounds) {
                int[] code = write(range(low, high));
                assertThat(new double[] {PrefilterCode.low(code, 0), PrefilterCode.high(code, 0)})
                        .containsExactly(low, high);
                assertThat(PrefilterCode.next(code, 0)).isEqualTo(code.length);
            }
        }
    }

    @Test
    void aWholeBoundTakesOneWordEvenIfItIsStrict() {
        assertThat(write(range(-INFINITY, 20))).hasSize(2);
        assertThat(write(range(-INFINITY, Math.nextDown(20.0)))).hasSize(2);
        assertThat(write(range(Math.nextUp(-20.0), Math.nextDown(0.0)))).hasSize(3);
    }

    @Test
    void aLooseRangeCoversItsBoundsInOneWordEach() {
        Random random = new Random(2);
        for (int i = 0; i < 1_000; i++) {
            double low = random.nextDouble(-100, 100);
            double high = low + random.nextDouble(1, 100);
            int[] code = write(Prefilter.Range.around(Path.BODY, null, low, high));
            assertThat(code).hasSize(3);
            assertThat(PrefilterCode.low(code, 0)).isLessThanOrEqualTo(low);
            assertThat(PrefilterCode.high(code, 0)).isGreaterThanOrEqualTo(high);
        }
    }

    private static double[] bounds() {
        Random random = new Random(1);
        DoubleStream edges = DoubleStream.of(0, 0.1, 20, 8_388_609, Float.MIN_VALUE, Float.MAX_VALUE, 1e300, INFINITY);
        return DoubleStream.concat(
                        edges, DoubleStream.generate(random::nextFloat).limit(20))
                .flatMap(number -> DoubleStream.of(number, -number))
                .flatMap(number -> DoubleStream.of(Math.nextDown(number), number, Math.nextUp(number)))
                .toArray();
    }

    private static Prefilter.Range range(double low, double high) {
        return new Prefilter.Range(Path.BODY, null, low, high, true);
    }

    private static int[] write(Prefilter.Range range) {
        IntArrayList code = new IntArrayList();
        PrefilterCode.addRange(code, 0, range);
        return code.toArray();
    }
}
