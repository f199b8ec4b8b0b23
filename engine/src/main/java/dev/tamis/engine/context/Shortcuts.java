package dev.tamis.engine.context;

import dev.tamis.engine.condition.Comparison;
import dev.tamis.engine.condition.Comparison.Reading;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Operand.Operation;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.ValueTest.Given;
import dev.tamis.engine.context.Shortcut.Sum;
import dev.tamis.engine.terms.TermExtractor;
import dev.tamis.engine.terms.Vocabulary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Recognises the clauses that have a {@link Shortcut}, and holds the scales that it reads. */
final class Shortcuts {
    private static final TermExtractor.Scale DECIMALS = new TermExtractor.Quantity(NumberReading.DECIMAL);
    private static final TermExtractor.Scale TALLY = new TermExtractor.Tally();
    private static final Sum NO_LOW = new Sum(null, Double.NEGATIVE_INFINITY);
    private static final Sum NO_HIGH = new Sum(null, Double.POSITIVE_INFINITY);

    private final Vocabulary vocabulary;

    Shortcuts(Vocabulary vocabulary) {
        this.vocabulary = vocabulary;
    }

    @Nullable
    Shortcut hold(Condition clause) {
        if (clause instanceof Condition.Some some
                && some.then() instanceof Condition.Passes passes
                && passes.test() instanceof Given given) {
            Relation relation = given.use().onDecimals();
            return relation == null
                    ? null
                    : band(
                            new Operand.Values(some.path()),
                            List.of(new Comparison(relation, Reading.NUMBER, new Operand.Variable(given.variable()))));
        } else if (clause instanceof Condition.Compared compared) {
            return band(compared.subject(), compared.comparisons());
        } else if (clause instanceof Condition.Computed computed && computed.operand() instanceof Operand.Call call) {
            Sum most = upperBound(computed.test());
            if (most != null && call.operation() == Operation.DISTANCE) {
                return circle(call.arguments(), most);
            } else if (most != null && most.name() == null && call.operation() == Operation.ABS) {
                return around(call.arguments().get(0), most.constant());
            }
        }
        return null;
    }

    void release(Shortcut shortcut) {
        shortcut.scales().forEach(vocabulary::releaseScale);
    }

    /** Takes {@code x < $v + 1} and {@code x BETWEEN $v - 1 AND $v + 1}. */
    private @Nullable Shortcut band(Operand subject, List<Comparison> comparisons) {
        Path path = plainPath(subject);
        Sum low = NO_LOW;
        Sum high = NO_HIGH;
        for (Comparison comparison : comparisons) {
            Sum bound = sum(comparison.other());
            if (bound == null || comparison.relation() == Relation.EQUAL) {
                return null;
            } else if (comparison.relation().compareTo(Relation.EQUAL) > 0) {
                low = bound;
            } else {
                high = bound;
            }
        }
        return path == null ? null : new Shortcut.Band(path, hold(path, DECIMALS), -1, low, high);
    }

    /** Takes the inside of {@code abs(x - $v) < 1}. */
    private @Nullable Shortcut around(Operand difference, double reach) {
        if (difference instanceof Operand.Call call && call.operation() == Operation.SUBTRACT) {
            int own = call.arguments().get(0) instanceof Operand.Variable ? 0 : 1;
            Path path = plainPath(call.arguments().get(1 - own));
            if (path != null && call.arguments().get(own) instanceof Operand.Variable centre) {
                return new Shortcut.Band(
                        path,
                        hold(path, DECIMALS),
                        hold(path, TALLY),
                        new Sum(centre.name(), -reach),
                        new Sum(centre.name(), reach));
            }
        }
        return null;
    }

    private @Nullable Shortcut circle(List<Operand> arguments, Sum radius) {
        int own = arguments.get(0) instanceof Operand.Variable ? 0 : 2;
        Path north = plainPath(arguments.get(2 - own));
        Path east = plainPath(arguments.get(3 - own));
        if (north != null
                && east != null
                && arguments.get(own) instanceof Operand.Variable latitude
                && arguments.get(own + 1) instanceof Operand.Variable longitude) {
            return new Shortcut.Circle(
                    hold(north, DECIMALS),
                    hold(north, TALLY),
                    hold(east, DECIMALS),
                    hold(east, TALLY),
                    latitude.name(),
                    longitude.name(),
                    radius);
        }
        return null;
    }

    private int hold(Path path, TermExtractor.Scale scale) {
        return vocabulary.holdScale(
                path, Vocabulary.NO_FORMULA, scale, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
    }

    /** Returns the bound, if the test is no more than that a number lies below it. */
    private static @Nullable Sum upperBound(ValueTest test) {
        if (test instanceof ValueTest.NumberRange range
                && range.reading() == NumberReading.DECIMAL
                && range.interval().low() == null
                && range.interval().high() != null) {
            return sum(new Operand.Decimal(range.interval().high()));
        } else if (test instanceof Given given) {
            Relation relation = given.use().onDecimals();
            return relation == Relation.LESS || relation == Relation.AT_MOST ? new Sum(given.variable(), 0) : null;
        }
        return null;
    }

    private static @Nullable Sum sum(Operand operand) {
        if (operand instanceof Operand.Variable variable) {
            return new Sum(variable.name(), 0);
        } else if (operand instanceof Operand.Decimal decimal) {
            double constant = decimal.number().doubleValue();
            return Double.isFinite(constant) ? new Sum(null, constant) : null;
        } else if (operand instanceof Operand.Call call
                && call.operation() == Operation.ADD
                && call.arguments().get(0) instanceof Operand.Variable variable
                && call.arguments().get(1) instanceof Operand.Variable offset
                && Offsets.placeOf(offset.name()) >= 0) {
            return new Sum(variable.name(), 0, Offsets.placeOf(offset.name()));
        }
        return null;
    }

    /** Returns the path if the facts hold exactly its values, which they do not for a subscript. */
    private static @Nullable Path plainPath(Operand operand) {
        return operand instanceof Operand.Values values
                        && values.path().steps().stream()
                                .allMatch(step -> step.indexes().isEmpty())
                ? values.path()
                : null;
    }
}
