package dev.tamis.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.summary.Summary;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How wildcards, JSON in a text, networks and areas get on with the rest of the engine. */
class FormsTest {
    @ParameterizedTest
    @EnumSource(Tuning.XPush.class)
    void noOtherPathSeesIntoTheJsonInAText(Tuning.XPush xpush) {
        Engine<String> engine = new Engine<>(Settings.DEFAULT.withTuning(Tuning.DEFAULT.withXPush(xpush, 1 << 20)));
        List<String> filters =
                List.of("json(body).a.b CONTAINS 'tide'", "ANY json(body) (EXISTS a.c)", "this CONTAINS 'tide'");
        List<String> xpaths =
                new ArrayList<>(List.of("//a", "//b[. = 'tide']", "//a[b][c]", "/m[count(//*) = 2]", "/m/body/*"));
        IntStream.range(0, 300).forEach(n -> xpaths.add("//a[b][c or n" + n + "]"));
        engine.change(changes -> {
            filters.forEach(text -> changes.put(text, engine.admit(Definition.of(Language.FILTER, text))));
            xpaths.forEach(text -> changes.put(text, engine.admit(Definition.of(Language.XPATH, text))));
        });
        Payload message = Payload.of("<m><body>{\"a\":{\"b\":\"\\u0074ide\",\"c\":1}}</body></m>".getBytes(UTF_8));
        // The first matches build the machine.
        for (int round = 0; round < 50; round++) {
            List<String> matches = new ArrayList<>();
            engine.match(message).forEach(matches::add);
            assertThat(matches).containsExactlyInAnyOrder(filters.get(0), filters.get(1), "/m[count(//*) = 2]");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ANY json(p) (env = 'prod')",
                "*.sum > 10",
                "ip IN network('10.0.0.0/9', '::/1')",
                "a IS DISTINCT FROM b",
                "a IS NOT DISTINCT FROM 1",
                "inside(lat, lon, 'POLYGON ((0 0, 9 0, 0 9))')"
            })
    void formsAreIndexedAndSummarised(String filter) {
        Engine<String> engine = new Engine<>(Settings.DEFAULT);
        Compiled compiled = engine.admit(Definition.of(Language.FILTER, filter));
        assertThat(compiled.isUnindexed()).isFalse();
        Definition summary =
                Summary.of(List.of(compiled.condition()), 1_000).definitions().get(0);
        engine.change(changes -> changes.put("summary", engine.admit(summary)));
        assertThat(engine.match(Payload.of(
                                "{\"p\":\"{\\\"env\\\":1}\",\"v\":{\"sum\":1},\"ip\":\"10.128.0.0\",\"lat\":50,\"lon\":1}"
                                        .getBytes(UTF_8)))
                        .size())
                .as(summary.text())
                .isZero();
    }
}
