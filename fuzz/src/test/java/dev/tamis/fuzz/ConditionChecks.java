package dev.tamis.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.Compiled;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.explain.Explainer;
import dev.tamis.engine.explain.ExplanationText;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.toolkit.extract.ElementOrder;
import dev.tamis.toolkit.extract.Extraction;
import dev.tamis.toolkit.project.Projection;
import dev.tamis.toolkit.summary.Summary;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;

/** Checks on a condition and a message, which an input holds in that order, with a line of three dashes between. */
final class ConditionChecks {
    private static final Instant NOW = Instant.parse("2026-01-31T12:30:00Z");
    private static final ConditionLimits LIMITS = new ConditionLimits(
            10_000, 200, 1_000, new ConditionLimits.Budget(100_000, 16 << 20, Duration.ofSeconds(1)));
    private static final Settings SETTINGS =
            Settings.DEFAULT.withLimits(ReadLimits.DEFAULT, LIMITS).withClock(Clock.fixed(NOW, ZoneOffset.UTC));

    // Shared, since a new one starts Saxon anew; and so every input also tests what the earlier ones left behind.
    private static final Engine<Integer> ENGINE = new Engine<>(SETTINGS);
    private static final Explainer EXPLAINER = new Explainer(SETTINGS);

    private ConditionChecks() {}

    /** It can be explained, and its summary keeps its matches. */
    static void matching(Language language, byte[] input) {
        Definition definition = Definition.of(language, new String(part(input, 0), UTF_8));
        Payload message = Payload.of(part(input, 1));
        Compiled compiled = ENGINE.compile(definition);
        ENGINE.updateContext("ann", Map.of("least", 2));
        if (matches(compiled.forSubscriber("ann"), message)) {
            assertThat(Summary.of(List.of(compiled.condition()), 4_096).definitions())
                    .anyMatch(cover -> matches(ENGINE.compile(cover), message));
        }
        assertThat(ExplanationText.of(EXPLAINER.explain(definition, message, NOW), "it", "message"))
                .isNotBlank();
    }

    /** A third part is a DTD. */
    static void streaming(byte[] input) throws IOException {
        Definition xpath = Definition.of(Language.XPATH, new String(part(input, 0), UTF_8));
        byte[] document = part(input, 1);
        byte[] dtd = part(input, 2);
        Projection projection = new Projection(LIMITS, ReadLimits.DEFAULT);
        projection.addSelection(xpath);
        projection.writeTrusted(new ByteArrayInputStream(document), OutputStream.nullOutputStream(), notice -> {});
        projection.write(new ByteArrayInputStream(document), OutputStream.nullOutputStream());
        Extraction extraction = new Extraction(LIMITS, ReadLimits.DEFAULT);
        extraction.add(xpath);
        extraction.run(
                new ByteArrayInputStream(document),
                dtd.length == 0 ? null : ElementOrder.of(dtd),
                1 << 20,
                OutputStream.nullOutputStream());
    }

    private static boolean matches(Compiled subscription, Payload message) {
        ENGINE.change(changes -> changes.put(0, subscription));
        try {
            return ENGINE.match(message).size() > 0;
        } finally {
            ENGINE.change(changes -> changes.remove(0));
            assertThat(ENGINE.figures().paths()
                            + ENGINE.figures().terms()
                            + ENGINE.figures().constants())
                    .as("what a removed subscription still holds")
                    .isZero();
        }
    }

    private static byte[] part(byte[] input, int index) {
        String[] parts = new String(input, ISO_8859_1).split("\n---\n", -1);
        return index < parts.length ? parts[index].getBytes(ISO_8859_1) : new byte[0];
    }
}
