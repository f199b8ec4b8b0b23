package dev.tamis.engine.saxon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.condition.Opaque;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.ReadLimits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Native translations and prefilters, against Saxon's answer to the whole expression. */
class AgreementTest {
    private static final int EXPRESSIONS = Integer.getInteger("expressions", 600);

    private final Engine<Integer> engine = new Engine<>(Settings.DEFAULT);
    private final SaxonXPath saxon = new SaxonXPath(ConditionLimits.DEFAULT, ReadLimits.DEFAULT);

    @ParameterizedTest
    @CsvSource({"false,false", "false,true", "true,false", "true,true"})
    void conditionsGiveSaxonsAnswer(boolean beyondSubset, boolean xpath1) {
        RandomXPath random = new RandomXPath(new Random(7), beyondSubset);
        Map<String, OneMessage> messages = new LinkedHashMap<>();
        for (int i = 0; i < 12; i++) {
            messages.computeIfAbsent(random.document(), OneMessage::new);
        }
        int[] answers = new int[2];
        List<String> disagreements = new ArrayList<>();
        for (int i = 0; i < EXPRESSIONS; i++) {
            Definition definition =
                    new Definition(Language.XPATH, random.test(2), Map.of("p", "urn:p"), xpath1, Set.of());
            Opaque whole;
            try {
                whole = saxon.plan(definition).evaluator();
            } catch (InvalidCondition typeError) {
                assertThat(typeError.reason()).doesNotContain("Saxon failed", "budget");
                continue;
            }
            engine.change(changes -> changes.put(0, engine.compile(definition)));
            for (String xml : messages.keySet()) {
                try {
                    boolean expected = whole.holds(messages.get(xml));
                    answers[expected ? 1 : 0]++;
                    if ((engine.match(Payload.of(xml.getBytes(UTF_8))).size() == 1) != expected) {
                        disagreements.add(definition.text() + " should be " + expected);
                        break;
                    }
                } catch (EvaluationFailure noAnswer) {
                    assertThat(noAnswer.getMessage()).as(definition.text()).doesNotContain("Saxon failed", "budget");
                }
            }
        }
        assertThat(disagreements).isEmpty();
        assertThat(Math.min(answers[0], answers[1])).isGreaterThan(EXPRESSIONS);
    }
}
