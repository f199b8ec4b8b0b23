package dev.tamis.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.Matcher;
import dev.tamis.Message;
import dev.tamis.Subscription;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.Payload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How wildcards, JSON in a text, networks and areas get on with the rest of the engine. */
class FormsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "n < json($v).max",
                "n BETWEEN 0 AND json($v).max - 1",
                "t IN json($v).words",
                "t CONTAINS stem(json($v).words[1], 'en')",
                "json($v).max > 5",
                "n = json(json($v).inner).*",
                "ip IN network(json($v).nets.at)",
                "abs(n - json($v).max) < 6"
            })
    void theJsonInAVariableOrAParameterIsRead(String filter) {
        Matcher<String> matcher = Matcher.create();
        matcher.put("variable", Subscription.filter(filter));
        Message message = Message.of("{\"n\":5,\"t\":\"bike\",\"ip\":\"10.0.0.1\"}");
        String passing = """
        {"max":10,"words":["car","bike"],"inner":"{\\"a\\":5}","nets":[{"at":"::1"},{"at":"10.0.0.0/8"}]}""";
        String failing = "{\"max\":-3,\"words\":[\"car\",\"van\"],\"inner\":\"{\",\"nets\":[{\"at\":\"::1\"}]}";
        for (String json : List.of(failing, passing, "", passing, "[", failing, passing)) {
            matcher.updateContext("default", Map.of("v", json));
            matcher.put("parameter", Subscription.filter(filter).withParam("v", json));
            // Enough messages for the index to file the subscription again.
            for (int round = 0; round < 200; round++) {
                assertThat(matcher.match(message)).as(json).hasSize(json.equals(passing) ? 2 : 0);
            }
        }
    }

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
}
