package dev.tamis.engine.property;

import dev.tamis.engine.oracle.Dice;
import dev.tamis.engine.oracle.Filter;
import dev.tamis.engine.oracle.Phrases;
import dev.tamis.engine.oracle.Subscription;
import dev.tamis.engine.oracle.Term;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** Filters that use the whole language, in a vocabulary. */
final class RandomFilters {
    static final List<String> HEADERS = List.of("source", "x-rank");

    private final Dice dice;
    private final Vocabulary vocabulary;
    private final List<String> variables;
    private final RandomPatterns patterns;
    private final List<Filter> earlier = new ArrayList<>();

    RandomFilters(Dice dice, Vocabulary vocabulary) {
        this(dice, vocabulary, List.of());
    }

    /** Takes the names of variables to stand where literals would. */
    RandomFilters(Dice dice, Vocabulary vocabulary, List<String> variables) {
        this.variables = variables;
        this.dice = dice;
        this.vocabulary = vocabulary;
        this.patterns = new RandomPatterns(dice, this::text);
    }

    Subscription next() {
        return Subscription.of(filter(dice.between(0, 3)), dice).on(Topics.ofSubscription(dice));
    }

    /** Parts recur from filter to filter, because the engine shares equal subtrees. */
    private Filter filter(int depth) {
        if (!earlier.isEmpty() && dice.oneIn(8)) {
            return dice.pick(earlier);
        }
        Filter filter = depth == 0
                ? leaf()
                : switch (dice.below(9)) {
                    case 0, 1 -> new Filter.And(dice.several(2, 3, () -> filter(dice.below(depth))));
                    case 2, 3 -> new Filter.Or(dice.several(2, 3, () -> filter(dice.below(depth))));
                    case 4 -> new Filter.Not(filter(depth - 1));
                    case 5, 6 -> new Filter.Any(path(), filter(depth - 1));
                    case 7 -> new Filter.All(path(), filter(depth - 1));
                    default -> leaf();
                };
        if (depth < 2) {
            earlier.add(filter);
        }
        return filter;
    }

    private Filter leaf() {
        return dice.oneIn(6) ? wordsOrEpoch() : plainLeaf();
    }

    private Filter wordsOrEpoch() {
        Term phrase =
                takesVariable() ? variable() : new Term.Text(patterns.phrase().phrase());
        return switch (dice.below(5)) {
            case 0 -> test(textual(), new Filter.Prefix(phrase));
            case 1, 2 ->
                test(
                        textual(),
                        new Filter.Stems(
                                phrase,
                                takesVariable() && dice.oneIn(2)
                                        ? variable()
                                        : new Term.Text(dice.pick(Phrases.LANGUAGES))));
            case 3 -> dice.oneIn(3) ? test(epoch(), new Filter.Between(time(), time())) : comparison(epoch(), time());
            default -> dice.oneIn(2) ? comparison(epoch(), anything()) : comparison(anything(), epoch());
        };
    }

    private Term epoch() {
        return Term.call(dice.oneOf("epoch", "epoch_ms"), dice.oneIn(5) ? number() : textual());
    }

    private Filter plainLeaf() {
        if (dice.oneIn(12)) {
            return dice.oneIn(2)
                    ? new Filter.Distinct(anything(), anything(), dice.oneIn(2))
                    : test(textual(), new Filter.InNetwork(dice.several(1, 3, this::network)));
        }
        if (takesVariable() && dice.oneIn(2)) {
            return dice.oneIn(8)
                    ? new Filter.Flag(variable())
                    : test(
                            textual(),
                            new Filter.Given(
                                    dice.oneOf("IN", "IN", "LIKE", "ILIKE", "CONTAINS", "KIND OF"), variable()));
        }
        return switch (dice.below(24)) {
            case 0 -> dice.oneIn(3) ? new Filter.Constant(dice.oneIn(2)) : new Filter.Flag(path());
            case 1, 2 -> new Filter.Exists(path());
            case 3 -> new Filter.IsNull(path(), dice.oneIn(2));
            case 4, 5 -> test(subject(), between());
            case 6, 7 ->
                test(subject(), new Filter.In(dice.several(1, 4, () -> dice.oneIn(8) ? anything() : constant())));
            case 8, 9 -> test(textual(), patterns.like(dice.oneIn(2)));
            case 10 -> test(textual(), patterns.regex());
            case 11, 12 -> test(textual(), patterns.phrase());
            case 13 ->
                test(
                        textual(),
                        new Filter.KindOf(
                                dice.oneIn(3) ? "Art" : patterns.phrase().phrase()));
            case 14 -> test(textual(), new Filter.Compare("=", new Term.Bool(dice.oneIn(2))));
            case 15, 16 -> comparison(anything(), anything());
            case 17 -> comparison(constant(), subject());
            case 18 -> dice.oneIn(3) ? nearness() : comparison(new Term.Count(path()), Term.number(dice.below(4)));
            default -> comparison(subject(), constant());
        };
    }

    private Filter test(Term subject, Filter.Check check) {
        return new Filter.Test(subject, check, dice.oneIn(4));
    }

    private Filter comparison(Term left, Term right) {
        return dice.oneIn(2)
                ? test(left, new Filter.Compare("=", right))
                : Filter.compare(left, dice.oneOf("<", "<=", ">", ">="), right);
    }

    private Filter.Check between() {
        return switch (dice.below(6)) {
            case 0 -> new Filter.Between(new Term.Text(text()), new Term.Text(text()));
            case 1 -> new Filter.Between(time(), time());
            case 2 -> new Filter.Between(anything(), anything());
            default -> new Filter.Between(number(), number());
        };
    }

    /** Distances are rounded, so they are only set against thresholds that none comes close to. */
    private Filter nearness() {
        Term distance = Term.call("distance", path(), path(), dice.oneIn(4) ? path() : number(), number());
        return Filter.compare(distance, dice.oneOf("<", ">="), Term.number(dice.oneOf(500, 250_000, 3_000_000)));
    }

    private Term anything() {
        return dice.oneIn(4) ? constant() : subject();
    }

    private Term subject() {
        return dice.oneIn(5) ? computed(2) : textual();
    }

    private Term textual() {
        if (takesVariable() && dice.oneIn(3)) {
            return variable();
        }
        return switch (dice.below(12)) {
            case 0 -> new Term.Header(dice.anyCase(dice.pick(HEADERS)));
            case 1 -> Term.call(dice.oneOf("lower", "upper"), textual());
            case 2 -> Term.call(dice.oneOf("text", "prose"), textual());
            default -> path();
        };
    }

    private Term computed(int depth) {
        return switch (dice.below(8)) {
            case 0 -> new Term.Count(path());
            case 1 -> Term.call("length", textual());
            case 2 -> Term.call("abs", operand(depth));
            case 3 -> new Term.Minus(operand(depth));
            default -> new Term.Arithmetic(operand(depth), dice.oneOf('+', '-', '*', '/', '%'), operand(depth));
        };
    }

    private Term operand(int depth) {
        return depth > 0 && dice.oneIn(4) ? computed(depth - 1) : dice.oneIn(2) ? number() : textual();
    }

    private Term constant() {
        if (takesVariable()) {
            return variable();
        }
        return switch (dice.below(7)) {
            case 0 -> time();
            case 1, 2, 3 -> number();
            default -> new Term.Text(text());
        };
    }

    private Term time() {
        return switch (dice.below(4)) {
            case 0 -> new Term.Now();
            case 1 ->
                new Term.Shifted(
                        time(),
                        dice.oneOf(-60, -1, 1, 2, 24),
                        dice.oneOf(
                                ChronoUnit.SECONDS,
                                ChronoUnit.MINUTES,
                                ChronoUnit.HOURS,
                                ChronoUnit.DAYS,
                                ChronoUnit.WEEKS));
            default -> new Term.Timestamp(dice.pick(vocabulary.times()));
        };
    }

    private Term number() {
        if (takesVariable()) {
            return variable();
        }
        return Term.number(dice.oneIn(5) ? dice.below(4) : dice.pick(vocabulary.numbers()));
    }

    private Term.Path path() {
        List<Term.Step> steps = new ArrayList<>();
        for (int left = dice.oneOf(0, 1, 1, 1, 1, 1, 1, 2, 2, 3); left > 0; left--) {
            steps.add(
                    left == 1 && dice.oneIn(10)
                            ? new Term.Step(dice.oneIn(4) ? "@*" : "@id", OptionalInt.empty())
                            : new Term.Step(dice.oneIn(8) ? "*" : dice.pick(vocabulary.names()), subscript()));
            if (dice.oneIn(8)) {
                steps.add(new Term.Step(Term.Step.JSON, subscript()));
            }
        }
        return new Term.Path(steps);
    }

    private Term network() {
        return takesVariable() ? variable() : new Term.Text(dice.pick(Vocabulary.NETWORKS));
    }

    private OptionalInt subscript() {
        return dice.oneIn(8) ? OptionalInt.of(dice.below(3)) : OptionalInt.empty();
    }

    private String text() {
        return dice.pick(vocabulary.texts());
    }

    private boolean takesVariable() {
        return !variables.isEmpty() && dice.oneIn(2);
    }

    private Term.Variable variable() {
        return new Term.Variable(dice.pick(variables));
    }
}
