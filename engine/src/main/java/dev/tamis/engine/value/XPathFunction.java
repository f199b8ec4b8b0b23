package dev.tamis.engine.value;

import dev.tamis.engine.condition.Comparison;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.TextReading;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * XPath's functions and operators on atomic values, and the checks that its rules of conversion make.
 *
 * <p>None of them raises an error. Where Saxon might, or might answer otherwise, the result is <em>undecided</em>, and
 * so is all that is computed from it, up to {@link #FAILS}. Types are settled when an expression is compiled, so each
 * function trusts its arguments. Dates and durations are decimals that count milliseconds, and booleans are texts.
 */
public enum XPathFunction {
    /** Whether its argument is undecided. */
    FAILS("%s is in doubt"),
    /** Whether the cast that is its argument gives a value. */
    CASTABLE("%s is valid"),
    /** Its argument, if that is at most one value. */
    ONE("%s"),
    EXACTLY_ONE("%s"),
    /** A variable, if all its values are texts. */
    TEXTS("%s"),
    NUMBERS("%s"),
    BOOLEANS("%s"),
    /** A variable, if its values are all texts or all numbers. */
    ALIKE("%s"),
    /** Nodes as the doubles that they are compared as. Saxon has its own ways with NaN and negative zero. */
    COMPARABLE("%s"),
    /** A number with the sign that comparing the arguments gives. For decimals it is their difference. */
    DIFFERENCE("(%s - %s)"),
    /** The same for texts. */
    ORDER("compare(%s, %s)"),
    /** The difference of two doubles, rounded so far up that {@code a >= b + n} implies that it is at least n. */
    GREATEST_GAP("(%s - %s)"),
    LEAST_GAP("(%s - %s)"),
    FOLD_CASE("%s (in any case)"),
    PLUS("(%s + %s)"),
    MINUS("(%s - %s)"),
    TIMES("(%s * %s)"),
    DIV("(%s div %s)"),
    MOD("(%s mod %s)"),
    XS_DOUBLE("xs:double(%s)"),
    XS_FLOAT("xs:float(%s)"),
    XS_DECIMAL("xs:decimal(%s)"),
    /** It may take the least and the greatest value of a narrower type too. */
    XS_INTEGER("xs:integer(%s)"),
    XS_BOOLEAN("xs:boolean(%s)"),
    XS_DATE("xs:date(%s)"),
    XS_DATE_TIME("xs:dateTime(%s)"),
    XS_TIME("xs:time(%s)"),
    XS_DAY_TIME_DURATION("xs:dayTimeDuration(%s)"),
    /** Takes the time of matching, as does the next. */
    CURRENT_DATE_TIME("current-dateTime()"),
    CURRENT_DATE("current-date()"),
    BOOLEAN,
    NUMBER,
    ABS,
    ROUND,
    FLOOR,
    CEILING,
    COUNT,
    SUM,
    AVG,
    MIN,
    MAX,
    STRING_LENGTH,
    STRING,
    NORMALIZE_SPACE,
    LOWER_CASE,
    UPPER_CASE,
    SUBSTRING,
    SUBSTRING_BEFORE,
    SUBSTRING_AFTER,
    TRANSLATE,
    CONCAT,
    TOKENIZE;

    private final @Nullable String format;

    XPathFunction() {
        format = null;
    }

    XPathFunction(String format) {
        this.format = format;
    }

    /** Takes a call of {@link Operand.Operation#XPATH}. */
    public static XPathFunction calledBy(Operand.Call call) {
        return valueOf(((Operand.Text) call.arguments().get(0)).text());
    }

    public static boolean isUndecided(List<Value> values) {
        for (int i = 0; i < values.size(); i++) {
            Value.Sort sort = values.get(i).sort();
            if (sort == Value.Sort.UNDECIDED || sort == Value.Sort.INVALID) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether a variable's value is a number, where its text alone cannot tell. */
    public static boolean isNumber(Value given) {
        return given.imposes(Relation.EQUAL) == Comparison.Reading.NUMBER;
    }

    /** Returns whether it can be undecided when no argument is. */
    public boolean mayBeUndecided() {
        return switch (this) {
            case STRING, STRING_LENGTH, NORMALIZE_SPACE, LOWER_CASE, UPPER_CASE, FOLD_CASE, ORDER -> false;
            case NUMBER, BOOLEAN, COUNT, ABS, ROUND, FLOOR, CEILING, CURRENT_DATE, CURRENT_DATE_TIME -> false;
            default -> true;
        };
    }

    public boolean givesOneText() {
        return compareTo(STRING) >= 0 && compareTo(CONCAT) <= 0;
    }

    public Operand of(List<Operand> arguments) {
        List<Operand> named = new ArrayList<>(List.of(new Operand.Text(name())));
        named.addAll(arguments);
        return new Operand.Call(Operand.Operation.XPATH, List.copyOf(named));
    }

    public String spelled(List<String> arguments) {
        return format != null
                ? format.formatted(arguments.toArray())
                : name().toLowerCase(Locale.ROOT).replace('_', '-') + "(" + String.join(", ", arguments) + ")";
    }

    /** Takes the function's name, and then its arguments. */
    static List<Value> apply(List<List<Value>> call) {
        XPathFunction function = valueOf(call.get(0).get(0).text(TextReading.STRING));
        List<Value> first = call.get(1);
        if (function == FAILS) {
            return List.of(truth(isUndecided(first)));
        } else if (function == CASTABLE && first.size() == 1 && first.get(0).sort() == Value.Sort.INVALID) {
            return List.of(truth(false));
        }
        for (int i = 1; i < call.size(); i++) {
            if (isUndecided(call.get(i))) {
                return List.of(undecided());
            }
        }
        return function.ofSequence(first, call);
    }

    public static Value undecided() {
        return Value.of("", 0).as(Value.Sort.UNDECIDED);
    }

    static Value truth(boolean holds) {
        return Value.of(holds ? "true" : "false", 0);
    }

    private List<Value> ofSequence(List<Value> values, List<List<Value>> call) {
        return switch (this) {
            case CASTABLE -> List.of(truth(values.size() == 1));
            case ONE -> onlyIf(values.size() <= 1, values);
            case EXACTLY_ONE -> onlyIf(values.size() == 1, values);
            case TEXTS -> onlyIf(areAll(Comparison.Reading.TEXT, values), values);
            case NUMBERS -> onlyIf(areAll(Comparison.Reading.NUMBER, values), values);
            case BOOLEANS -> onlyIf(areAll(Comparison.Reading.BOOLEAN, values), values);
            case ALIKE ->
                onlyIf(areAll(Comparison.Reading.TEXT, values) || areAll(Comparison.Reading.NUMBER, values), values);
            case BOOLEAN -> List.of(truth(!values.isEmpty() && isTrue(values.get(0))));
            case STRING -> List.of(XPathTexts.of(values.isEmpty() ? "" : XPathTexts.spelling(values.get(0))));
            case NUMBER -> List.of(values.isEmpty() ? Value.ofDouble(Double.NaN) : XPathCasts.number(values.get(0)));
            case COUNT -> List.of(Value.of(BigDecimal.valueOf(values.size())));
            case SUM, AVG, MIN, MAX -> XPathNumbers.aggregate(this, values);
            case TOKENIZE -> XPathTexts.tokens(values.get(0), call.get(2).get(0));
            default -> ofEach(values, call);
        };
    }

    /** Takes each value of the first argument with the one value of each other. */
    private List<Value> ofEach(List<Value> values, List<List<Value>> call) {
        Value[] others = new Value[call.size() - 2];
        for (int i = 0; i < others.length; i++) {
            if (call.get(i + 2).isEmpty()) {
                return onlyIf(this != SUBSTRING, List.of());
            }
            others[i] = call.get(i + 2).get(0);
        }
        if (values.size() == 1) {
            return List.of(ofOne(values.get(0), others));
        }
        return values.stream().map(value -> ofOne(value, others)).toList();
    }

    private Value ofOne(Value value, Value[] others) {
        return switch (this) {
            case DIFFERENCE, PLUS, MINUS, TIMES, DIV, MOD -> XPathNumbers.combine(this, value, others[0]);
            case GREATEST_GAP -> Value.ofDouble(XPathNumbers.greatestGap(value.asDouble(), others[0].asDouble()));
            case LEAST_GAP -> Value.ofDouble(-XPathNumbers.greatestGap(-value.asDouble(), -others[0].asDouble()));
            case ABS, ROUND, FLOOR, CEILING -> XPathNumbers.adjust(this, value);
            case COMPARABLE,
                    XS_DOUBLE,
                    XS_FLOAT,
                    XS_DECIMAL,
                    XS_INTEGER,
                    XS_BOOLEAN,
                    XS_DATE,
                    XS_DATE_TIME,
                    XS_TIME,
                    XS_DAY_TIME_DURATION -> XPathCasts.cast(this, value, others);
            case CURRENT_DATE_TIME, CURRENT_DATE -> XPathCasts.ofClock(value, this == CURRENT_DATE);
            default -> XPathTexts.apply(this, value.text(TextReading.STRING), others);
        };
    }

    private static List<Value> onlyIf(boolean decided, List<Value> values) {
        return decided ? values : List.of(undecided());
    }

    private static boolean areAll(Comparison.Reading written, List<Value> variable) {
        return variable.stream().allMatch(value -> value.imposes(Relation.EQUAL) == written);
    }

    private static boolean isTrue(Value given) {
        return switch (given.imposes(Relation.EQUAL)) {
            case NUMBER -> Objects.requireNonNull(given.decimal()).signum() != 0;
            case BOOLEAN -> given.text(TextReading.STRING).equals("true");
            default -> !given.text(TextReading.STRING).isEmpty();
        };
    }
}
