package dev.tamis.engine.property;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.oracle.Message;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The fine print of the languages, as examples with written-down answers that depend on no oracle. */
class ExamplesTest {
    private static final String FAULT_MARK = "‸";

    @ParameterizedTest(name = "{1}")
    @MethodSource("examples")
    void answersAsWritten(Language language, String condition, Message message, boolean matches) {
        Engine<Integer> engine = new Engine<>(Variant.DEFAULT.settings());
        engine.change(changes -> changes.put(0, engine.compile(Definition.of(language, condition))));

        assertThat(engine.match(message.payload()).size())
                .as("%s on %s", condition, message)
                .isEqualTo(matches ? 1 : 0);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("refusals")
    void refusalPointsAtTheFault(String marked) {
        Engine<Integer> engine = new Engine<>(Settings.DEFAULT);
        Definition definition = Definition.of(Language.FILTER, marked.replace(FAULT_MARK, ""));
        int column = 1 + marked.codePointCount(0, marked.indexOf(FAULT_MARK));

        assertThatExceptionOfType(InvalidCondition.class)
                .as(marked)
                .isThrownBy(() -> engine.admit(definition))
                .withMessageContaining("column " + column + ":");
    }

    @Test
    void whatAnEarlierReleaseStoredStillLoads() {
        Definition noArea = Definition.of(Language.FILTER, "inside(lat, lon, 5)");
        assertThat(new Engine<>(Settings.DEFAULT).compile(noArea).readsContext())
                .isFalse();
    }

    static List<Arguments> examples() throws IOException {
        List<Arguments> examples = new ArrayList<>();
        for (Language language : List.of(Language.FILTER, Language.XPATH)) {
            String body = "";
            Map<String, String> headers = new HashMap<>();
            for (String line : lines(language.key() + "-examples.txt")) {
                String[] parts = line.split(" +", 2);
                switch (parts[0]) {
                    case "message" -> {
                        body = parts[1];
                        headers.clear();
                    }
                    case "header" -> headers.put(parts[1].split(" ")[0], parts[1].split(" ")[1]);
                    case "yes", "no" ->
                        examples.add(Arguments.of(
                                language,
                                parts[1],
                                new Message(body, Map.copyOf(headers), Set.of()),
                                parts[0].equals("yes")));
                    default -> throw new IllegalArgumentException(line);
                }
            }
        }
        return examples;
    }

    static List<String> refusals() throws IOException {
        return lines("filter-refusals.txt");
    }

    private static List<String> lines(String resource) throws IOException {
        try (InputStream in = ExamplesTest.class.getResourceAsStream(resource)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .toList();
        }
    }
}
