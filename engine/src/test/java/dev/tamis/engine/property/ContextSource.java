package dev.tamis.engine.property;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.oracle.Dice;
import dev.tamis.engine.oracle.Filter;
import dev.tamis.engine.oracle.Message;
import dev.tamis.engine.oracle.Subscription;
import dev.tamis.engine.oracle.Term;
import dev.tamis.engine.oracle.Verdict;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Where a run's subscriptions, messages and updates of context come from.
 *
 * @param updates gives a patch for a context, in which null unsets a variable
 */
record ContextSource(
        Supplier<Subscription> subscriptions, Supplier<Message> messages, UnaryOperator<Map<String, Object>> updates) {
    private static final List<String> NAMES = List.of("u", "v", "w");

    /** The whole filter language, over variables of every type. */
    static ContextSource filters(Dice dice) {
        Vocabulary vocabulary = Vocabulary.draw(dice);
        Supplier<Object> scalar = () -> switch (dice.below(8)) {
            case 0 -> dice.oneIn(2);
            case 1 -> dice.pick(vocabulary.times());
            case 2, 3, 4 -> dice.pick(vocabulary.texts());
            default -> number(dice.pick(vocabulary.numbers()));
        };
        return new ContextSource(
                new RandomFilters(dice, vocabulary, NAMES)::next,
                new RandomMessages(dice, vocabulary)::next,
                context -> anyPatch(dice, scalar));
    }

    /** The arithmetic that the index sees through, on so few numbers that bounds are often met exactly. */
    static ContextSource numbers(Dice dice) {
        BigDecimal unit = new BigDecimal(dice.oneOf("1", "0.1", "1e-30", "7e20"));
        BigDecimal base = new BigDecimal(dice.oneOf("0", "0", "-15", "123456789012345678"));
        Supplier<BigDecimal> place =
                () -> base.add(BigDecimal.valueOf(dice.below(30))).multiply(unit);
        Supplier<Term> reach = () -> Term.number(unit.multiply(BigDecimal.valueOf(dice.below(6))));
        Supplier<String> value = () -> switch (dice.below(12)) {
            case 0 -> "[" + place.get() + "," + place.get() + "]";
            case 1 -> "[" + place.get() + ",\"n/a\"]";
            default -> place.get().toString();
        };
        return new ContextSource(
                () -> Subscription.of(new Filter.And(dice.several(1, 2, () -> comparison(dice, reach))), dice),
                () -> new Message("{\"x\":" + value.get() + ",\"y\":" + value.get() + "}"),
                context -> {
                    String name = dice.pick(NAMES);
                    return context.get(name) instanceof BigDecimal old && !dice.oneIn(6)
                            ? Map.of(name, old.add(unit.multiply(BigDecimal.valueOf(dice.between(-2, 2)))))
                            : anyPatch(dice, () -> dice.oneIn(8) ? place.get().toString() : place.get());
                });
    }

    /** XPath means what Saxon makes of it with the values written in. */
    static ContextSource xpaths(Dice dice) {
        Supplier<String> text = () -> dice.oneOf("1", "2", "2.0", "10", "b", "true");
        Supplier<String> item = () -> "<i k='" + text.get() + "'>" + text.get() + "</i>";
        Supplier<String> test = () -> dice.oneOf(
                        "//i[@k ~ $]",
                        "$ ~ /r/i",
                        "every $i in //i satisfies $i/@k ~ $",
                        "not(//@k ~ $)",
                        "$ ~ 2",
                        "$ ~ 'b'",
                        "count(//i) ~ $",
                        "empty($)",
                        "//i[. ~ $][@k = '2']",
                        "//i/string() ~ $")
                .replace("~", dice.oneOf("=", "=", "<", ">=", "!="))
                .replaceAll("\\$(?!i)", "\\$" + dice.pick(NAMES));
        return new ContextSource(
                () -> writtenIn(dice.joined(1, 2, dice.oneOf(" and ", " or "), () -> "(" + test.get() + ")")),
                () -> new Message("<r>" + dice.joined(0, 3, "", item) + "</r>"),
                context -> {
                    boolean numeric = dice.oneIn(2);
                    return anyPatch(
                            dice, () -> numeric ? new BigDecimal(dice.oneOf("1", "2", "2.5", "10")) : text.get());
                });
    }

    /** Gives most subscriptions some of their variables as parameters, unless those are refused as literals would be. */
    ContextSource withParameters(Dice dice) {
        Engine<Integer> compiler = new Engine<>(Settings.DEFAULT);
        return new ContextSource(
                () -> {
                    Subscription plain = subscriptions.get();
                    Subscription bound = plain.with(updates.apply(Map.of()));
                    try {
                        compiler.compile(bound.definition());
                    } catch (InvalidCondition refused) {
                        assertThat(refused.reason())
                                .containsAnyOf("in the parameter", "expected an address", "XPTY0004", "compare");
                        return plain;
                    }
                    return dice.oneIn(4) ? plain : bound;
                },
                messages,
                updates);
    }

    private static Subscription writtenIn(String xpath) {
        Map<String, Optional<Subscription>> compiled = new HashMap<>();
        return new Subscription(Definition.of(Language.XPATH, xpath), (message, context) -> {
            String text = xpath;
            for (String name : NAMES) {
                text = text.replace("$" + name, literal(context.get(name)));
            }
            return compiled.computeIfAbsent(text, plain -> Subscription.ofXPath(plain, Map.of(), false))
                    .map(plain -> plain.judge(message))
                    .orElse(Verdict.UNDECIDED);
        });
    }

    private static String literal(Object value) {
        if (value instanceof List<?> items) {
            return items.stream().map(ContextSource::literal).collect(Collectors.joining(", ", "(", ")"));
        }
        return value == null ? "()" : value instanceof String text ? "'" + text + "'" : value.toString();
    }

    private static Filter comparison(Dice dice, Supplier<Term> reach) {
        Term.Path x = Term.path(dice.oneOf("x", "y"));
        Term y = Term.path("y");
        Term item = Term.path();
        Term v = new Term.Variable(dice.pick(NAMES));
        Term w = new Term.Variable(dice.pick(NAMES));
        String order = dice.oneOf("<", "<=", ">", ">=", "=");
        return switch (dice.below(18)) {
            case 0, 1 ->
                Filter.test(
                        x,
                        new Filter.Between(
                                new Term.Arithmetic(v, '-', reach.get()), new Term.Arithmetic(v, '+', reach.get())));
            case 2 -> Filter.test(x, new Filter.Between(v, w));
            case 3 -> Filter.test(v, new Filter.Between(x, Term.path("y")));
            case 4 -> Filter.compare(Term.call("abs", new Term.Arithmetic(x, '-', v)), order, reach.get());
            case 5 ->
                Filter.compare(new Term.Arithmetic(v, dice.oneOf('-', '+'), x), order, dice.oneIn(2) ? w : reach.get());
            case 6 ->
                Filter.compare(
                        x,
                        order,
                        new Term.Arithmetic(v, dice.oneOf('*', '/'), Term.number(dice.oneOf("1", "1.5", "-1"))));
            case 7 -> Filter.compare(new Term.Arithmetic(v, '-', w), order, reach.get());
            case 8 -> new Filter.Or(dice.several(2, 2, () -> comparison(dice, reach)));
            case 9 -> Filter.compare(new Term.Arithmetic(x, dice.oneOf('+', '-', '*'), y), order, v);
            case 10 -> Filter.compare(x, order, new Term.Arithmetic(y, dice.oneOf('+', '-', '*', '/'), v));
            case 11 -> Filter.compare(new Term.Arithmetic(x, dice.oneOf('*', '/'), v), order, dice.oneIn(2) ? w : y);
            case 12, 13 -> new Filter.Not(comparison(dice, reach));
            case 14 -> new Filter.Any(x, Filter.and(Filter.compare(item, order, v), Filter.compare(item, "<=", w)));
            case 15 -> new Filter.All(x, Filter.compare(item, order, v));
            default -> Filter.compare(x, order, v);
        };
    }

    private static Map<String, Object> anyPatch(Dice dice, Supplier<Object> scalar) {
        Map<String, Object> patch = new HashMap<>();
        for (String name : dice.several(1, 3, () -> dice.pick(NAMES))) {
            patch.put(name, dice.oneIn(10) ? null : dice.oneIn(4) ? dice.several(0, 3, scalar) : scalar.get());
        }
        return patch;
    }

    private static BigDecimal number(String spelling) {
        BigDecimal number = new BigDecimal(spelling);
        return Math.abs(number.scale()) < 500 ? number : BigDecimal.ONE;
    }
}
