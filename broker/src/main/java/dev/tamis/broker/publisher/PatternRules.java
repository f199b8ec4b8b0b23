package dev.tamis.broker.publisher;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.engine.Compiled;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Outcome;
import dev.tamis.engine.Settings;
import dev.tamis.engine.condition.Failure;
import dev.tamis.engine.condition.Previous;
import dev.tamis.engine.explain.Explainer;
import dev.tamis.engine.explain.Finding;
import dev.tamis.engine.explain.FullExplanation;
import dev.tamis.engine.explain.TestVerdict;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.language.Standing;
import dev.tamis.engine.read.Format;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.Piece;
import dev.tamis.engine.schema.MessageCheck;
import dev.tamis.engine.schema.Schema;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds patterns to a schema, and messages to patterns. Thread-safe. */
public final class PatternRules {
    private static final int CACHED_MATCHERS = 256;
    private static final int VALUES_SHOWN = 10;

    private record Requirement(Definition filter, Schema schema) {}

    private final Settings settings;
    private final Engine<Boolean> compiler;
    private final MessageCheck check;
    private final Explainer explainer;

    /** Each holds one filter. The schema is part of the key, so none is ever stale. What a matcher
     * keeps from its last messages is counted nowhere, so the collector may take it. */
    private final Cache<Requirement, Engine<Boolean>> matchers = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(CACHED_MATCHERS)
            .softValues()
            .build();

    public PatternRules(Settings settings) {
        this.settings = settings;
        compiler = new Engine<>(settings);
        explainer = new Explainer(settings);
        check = new MessageCheck(settings.messages());
    }

    /** Throws a refusal unless the pattern's filter compiles, and both that and its defaults fit the schema. */
    public void check(PublicationPattern pattern, Schema schema) {
        try {
            Compiled required = pattern.require() == null
                    ? null
                    : compiler.compile(filter(pattern.require(), pattern), schema, Standing.NEW);
            if (required != null && required.readsContext()) {
                throw Kind.MALFORMED.because("require: it cannot read context, which only subscribers have");
            } else if (required != null && Previous.isReadBy(required.condition())) {
                throw Kind.MALFORMED.because(
                        "require: it cannot read the previous message, which is known only once this one is accepted");
            }
            byte[] defaults = pattern.defaults().getBytes(StandardCharsets.UTF_8);
            check.faultOfPart(schema, new Payload(defaults, null, Map.of(), pattern.topics()))
                    .ifPresent(fault -> {
                        throw Kind.UNPROCESSABLE.because("defaults: " + fault);
                    });
        } catch (InvalidCondition e) {
            throw Refusal.of("require: ", e);
        } catch (MalformedInput e) {
            throw Refusal.of(e).kind().because("defaults: " + e.reason());
        }
    }

    /** Takes a message that has the pattern's topics, and returns it with the defaults, or refuses it. */
    public Payload apply(PublicationPattern pattern, Schema schema, Payload message) {
        Payload filled = fill(pattern, message);
        String require = pattern.require();
        if (require != null) {
            Engine<Boolean> matcher = matchers.get(new Requirement(filter(require, pattern), schema), this::matcher);
            Outcome<Boolean> outcome = matcher.match(filled);
            Failure failure = outcome.failures().get(true);
            if (failure != null) {
                throw Kind.TOO_LARGE.because(
                        "what pattern '%s' requires cannot be checked: %s".formatted(pattern.id(), failure.cause()));
            } else if (outcome.size() == 0) {
                FullExplanation why = explainer.explain(
                        Definition.of(Language.FILTER, require),
                        filled,
                        settings.clock().instant());
                String seen = why.tests().stream()
                        .flatMap(PatternRules::valuesSeen)
                        .distinct()
                        .limit(VALUES_SHOWN)
                        .collect(Collectors.joining(", "));
                throw Kind.UNPROCESSABLE.because("pattern '%s' requires %s%s"
                        .formatted(pattern.id(), require, seen.isEmpty() ? "" : ", but " + seen));
            }
        }
        return filled;
    }

    /** Leaves out the parts that passed within one that failed. */
    private static Stream<String> valuesSeen(Finding finding) {
        List<Finding> failed = finding.parts().stream()
                .filter(part -> part.verdict() != TestVerdict.PASSED)
                .toList();
        return Stream.concat(
                Stream.concat(
                        finding.saw().stream().map(seen -> seen.at() + " is " + seen.spelled()),
                        finding.notes().stream()),
                (failed.isEmpty() ? finding.parts() : failed).stream().flatMap(PatternRules::valuesSeen));
    }

    private Payload fill(PublicationPattern pattern, Payload message) {
        if (pattern.defaults().equals("{}")) {
            return message;
        }
        if (check.formatOf(message) != Format.JSON) {
            // Letting it pass unfilled would lose, unnoticed, the matches that rest on a default.
            throw Kind.UNPROCESSABLE.because(
                    "pattern '%s' has defaults, which only JSON can take; publish XML through a pattern without them"
                            .formatted(pattern.id()));
        }
        String filled = pattern.fill(new Piece(message.bytes(), message.charset(), 1, 1).text());
        return new Payload(filled.getBytes(StandardCharsets.UTF_8), null, message.headers(), message.topics());
    }

    private Engine<Boolean> matcher(Requirement requirement) {
        Engine<Boolean> matcher = new Engine<>(settings);
        matcher.change(changes -> changes.put(true, compiler.compile(requirement.filter(), requirement.schema())));
        return matcher;
    }

    private static Definition filter(String require, PublicationPattern pattern) {
        return Definition.of(Language.FILTER, require).withTopics(pattern.topics());
    }
}
