package dev.tamis.engine.oracle;

import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.variables.Params;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;

/** A subscription as the engine receives it, with the oracle that knows its right answers. */
public final class Subscription {
    /** The time of every match. */
    public static final Instant NOW = Instant.parse("2026-01-31T12:00:00Z");

    private final Definition definition;
    private final BiFunction<Message, Map<String, Object>, Verdict> oracle;

    public Subscription(Definition definition, BiFunction<Message, Map<String, Object>, Verdict> oracle) {
        this.definition = definition;
        this.oracle = oracle;
    }

    /** The dice choose among the ways to spell the filter. */
    public static Subscription of(Filter filter, Dice dice) {
        return new Subscription(
                Definition.of(Language.FILTER, new FilterPrinter(dice).print(filter)),
                (message, context) -> FilterOracle.judge(filter, message, context));
    }

    /** Returns nothing if Saxon refuses the expression. */
    public static Optional<Subscription> ofXPath(String text, Map<String, String> namespaces, boolean xpath1) {
        Definition definition = new Definition(Language.XPATH, text, namespaces, xpath1, Set.of());
        return XPathOracle.compile(definition)
                .map(oracle -> new Subscription(definition, (message, context) -> oracle.judge(message)));
    }

    public Subscription on(Set<String> topics) {
        return new Subscription(
                new Definition(
                        definition.language(), definition.text(), definition.namespaces(), definition.xpath1(), topics),
                oracle);
    }

    /** Returns it with constants of its own, which mean what the same values in the context would. */
    public Subscription with(Map<String, Object> params) {
        return new Subscription(definition.withParams(Params.NONE.with(params)), (message, context) -> {
            Map<String, Object> both = new HashMap<>(context);
            both.putAll(params);
            return oracle.apply(message, both);
        });
    }

    public Definition definition() {
        return definition;
    }

    public Verdict judge(Message message) {
        return judge(message, Map.of());
    }

    /** Takes the subscriber's variables as strings, {@code BigDecimal}s, booleans and lists. */
    public Verdict judge(Message message, Map<String, Object> context) {
        return message.payload().topics().containsAll(definition.topics())
                ? oracle.apply(message, context)
                : Verdict.NO_MATCH;
    }

    @Override
    public String toString() {
        return definition.language().key()
                + (definition.xpath1() ? " 1.0: " : ": ")
                + definition.text()
                + (definition.params().isEmpty() ? "" : " with " + definition.params())
                + (definition.namespaces().isEmpty()
                        ? ""
                        : " with namespaces " + new TreeMap<>(definition.namespaces()))
                + (definition.topics().isEmpty() ? "" : " on topics " + definition.topics());
    }
}
