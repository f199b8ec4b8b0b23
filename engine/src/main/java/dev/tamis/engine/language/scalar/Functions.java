package dev.tamis.engine.language.scalar;

import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.language.BeyondSubset;
import dev.tamis.engine.language.scalar.Scalar.AtomicType;
import dev.tamis.engine.value.XPathFunction;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The functions and operators that give atomic values, with the conversions that XPath makes of their arguments. What
 * is unknown here, or would be an error of types, throws {@link BeyondSubset}.
 */
public final class Functions {
    /** Not XPath's: it lets a search take each text of a variable, as {@code some $w in $words} does. */
    public static final String EACH_TEXT = "each text";

    private static final Pattern NOT_NUMERIC = Pattern.compile(
            "contains|starts-with|ends-with|matches|castable .*|string|normalize-space|xs:boolean|substring.*");

    /** XPath 1.0 lacks these. Where they are used in it, Saxon's static types decide how their results are converted. */
    private static final Pattern NEWER_NUMBERS =
            Pattern.compile("avg|min|max|xs:(double|float|decimal|long|.*[iI]nt.*)");

    private static final Set<String> AGGREGATES = Set.of("count", "sum", "avg", "min", "max");
    private static final Scalar NOW =
            new Scalar(new Operand.Time(BigDecimal.ZERO, true), AtomicType.DATE_TIME, false, false, false);
    private static final BigDecimal DAY = BigDecimal.valueOf(86_400_000);
    private static final BigDecimal ENDLESS = BigDecimal.TEN.pow(101);
    private static final Pattern PLAIN_SEPARATOR = Pattern.compile("[ ,;:/_=-]{1,8}");

    private final boolean xpath1;

    public Functions(boolean xpath1) {
        this.xpath1 = xpath1;
    }

    /** Returns whether the function takes all the nodes of its argument, where others take one. */
    public static boolean aggregates(String name) {
        return AGGREGATES.contains(name);
    }

    public static boolean mayGiveNumber(String name) {
        return !NOT_NUMERIC.matcher(name).matches();
    }

    /** Takes an operator, a function's local name, {@code xs:} and a type for a cast, or {@code castable xs:} and one. */
    public Scalar call(String name, List<Scalar> arguments) {
        if (arguments.isEmpty()) {
            return switch (name) {
                case "current-dateTime" -> NOW.then(XPathFunction.CURRENT_DATE_TIME, AtomicType.DATE_TIME);
                case "current-date" -> NOW.then(XPathFunction.CURRENT_DATE, AtomicType.DATE);
                default -> throw new BeyondSubset();
            };
        } else if (arguments.size() == 1) {
            return unary(name, arguments.get(0));
        }
        Scalar first = arguments.get(0);
        Scalar second = arguments.get(1);
        return switch (name.equals("concat") ? name : name + "#" + arguments.size()) {
            case "+#2" -> arithmetic(XPathFunction.PLUS, first, second);
            case "-#2" -> arithmetic(XPathFunction.MINUS, first, second);
            case "*#2" -> arithmetic(XPathFunction.TIMES, first, second);
            case "div#2" -> arithmetic(XPathFunction.DIV, first, second);
            case "mod#2" -> arithmetic(XPathFunction.MOD, first, second);
            case "substring#2" -> text(first).then(XPathFunction.SUBSTRING, AtomicType.STRING, operand(second));
            case "substring#3" ->
                text(first)
                        .then(XPathFunction.SUBSTRING, AtomicType.STRING, operand(second), operand(arguments.get(2)));
            case "substring-before#2" ->
                text(first).then(XPathFunction.SUBSTRING_BEFORE, AtomicType.STRING, text(second));
            case "substring-after#2" ->
                text(first).then(XPathFunction.SUBSTRING_AFTER, AtomicType.STRING, text(second));
            case "translate#3" ->
                text(first)
                        .then(XPathFunction.TRANSLATE, AtomicType.STRING, literal(second), literal(arguments.get(2)));
            case "tokenize#2" -> tokens(text(first), literal(second));
            case "concat" ->
                arguments.stream()
                        .map(this::spelling)
                        .reduce((left, right) -> left.then(XPathFunction.CONCAT, AtomicType.STRING, right))
                        .orElseThrow();
            default -> throw new BeyondSubset();
        };
    }

    /** Converts an argument that is to be one string, or none, which counts as the empty one. */
    Scalar text(Scalar argument) {
        return switch (argument.type()) {
            case UNKNOWN -> spelling(argument.then(XPathFunction.TEXTS, AtomicType.UNKNOWN));
            case UNTYPED, STRING -> spelling(argument);
            default -> throw new BeyondSubset();
        };
    }

    /** Is XPath's {@code number}. */
    Scalar number(Scalar argument) {
        return switch (argument.type()) {
            case UNTYPED, UNKNOWN, STRING, DECIMAL, DOUBLE ->
                argument.one().then(XPathFunction.NUMBER, AtomicType.DOUBLE);
            default -> throw new BeyondSubset();
        };
    }

    /** Converts a side of a comparison of numbers in XPath 1.0, where no value stays none, and is not NaN. */
    Scalar compared(Scalar side) {
        if (side.type() == AtomicType.DOUBLE || side.type() == AtomicType.DECIMAL) {
            return side.type() == AtomicType.DOUBLE ? side : side.then(XPathFunction.XS_DOUBLE, AtomicType.DOUBLE);
        }
        return isOneText(side.operand()) ? number(side) : refuse();
    }

    private Scalar unary(String name, Scalar argument) {
        BeyondSubset.require(!xpath1 || !NEWER_NUMBERS.matcher(name).matches());
        return switch (name) {
            case "string" -> spelling(argument);
            case "data" -> argument.computed();
            case "exactly-one" -> exactlyOne(argument);
            case EACH_TEXT -> argument.then(XPathFunction.TEXTS, AtomicType.EACH_STRING);
            case "number" -> number(argument);
            case "string-length" -> text(argument).then(XPathFunction.STRING_LENGTH, AtomicType.DECIMAL);
            case "normalize-space" -> text(argument).then(XPathFunction.NORMALIZE_SPACE, AtomicType.STRING);
            case "lower-case" -> text(argument).then(XPathFunction.LOWER_CASE, AtomicType.STRING);
            case "upper-case" -> text(argument).then(XPathFunction.UPPER_CASE, AtomicType.STRING);
            case "tokenize" -> tokens(unary("normalize-space", argument), Scalar.text(" "));
            case "abs", "round", "floor", "ceiling" -> {
                Scalar number = operand(argument);
                yield number.then(named(name), number.type());
            }
            case "count" ->
                argument.then(XPathFunction.COUNT, AtomicType.DECIMAL).single();
            case "sum", "avg", "min", "max" -> aggregate(named(name), argument);
            default ->
                name.startsWith("castable ")
                        ? castable(name.substring("castable ".length()), argument)
                        : cast(name, argument.one());
        };
    }

    private static Scalar exactlyOne(Scalar argument) {
        return argument.equals(Scalar.HERE)
                ? argument
                : argument.then(XPathFunction.EXACTLY_ONE, argument.type()).single();
    }

    private static Scalar aggregate(XPathFunction function, Scalar values) {
        Scalar numbers =
                values.type() == AtomicType.UNTYPED ? values.then(XPathFunction.XS_DOUBLE, AtomicType.DOUBLE) : values;
        if ((numbers.type() != AtomicType.DOUBLE && numbers.type() != AtomicType.DECIMAL)
                || numbers.soleVariable() != null) {
            throw new BeyondSubset();
        }
        return numbers.then(function, numbers.type()).single();
    }

    private Scalar castable(String type, Scalar argument) {
        if ((argument.type() != AtomicType.UNTYPED && argument.type() != AtomicType.STRING) || argument.isConstant()) {
            return argument.equals(Scalar.NO_NODE) ? Scalar.constants(List.of(false), AtomicType.BOOLEAN) : refuse();
        }
        return cast(type, argument.one()).then(XPathFunction.CASTABLE, AtomicType.BOOLEAN);
    }

    private Scalar cast(String type, Scalar value) {
        if (value.type() == AtomicType.DECIMAL && (type.equals("xs:decimal") || type.equals("xs:double"))) {
            return type.equals("xs:decimal")
                    ? value.computed()
                    : value.then(XPathFunction.XS_DOUBLE, AtomicType.DOUBLE);
        } else if (value.type() != AtomicType.UNTYPED
                && value.type() != AtomicType.STRING
                && value.type() != AtomicType.UNKNOWN) {
            throw new BeyondSubset();
        }
        return switch (type) {
            case "xs:string" -> checked(value).as(AtomicType.STRING).computed();
            case "xs:double" -> value.then(XPathFunction.XS_DOUBLE, AtomicType.DOUBLE);
            case "xs:float" -> checked(value).then(XPathFunction.XS_FLOAT, AtomicType.FLOAT);
            case "xs:decimal" -> value.then(XPathFunction.XS_DECIMAL, AtomicType.DECIMAL);
            case "xs:integer" -> value.then(XPathFunction.XS_INTEGER, AtomicType.DECIMAL);
            case "xs:long" -> integer(value, BigDecimal.valueOf(Long.MIN_VALUE), BigDecimal.valueOf(Long.MAX_VALUE));
            case "xs:int" ->
                integer(value, BigDecimal.valueOf(Integer.MIN_VALUE), BigDecimal.valueOf(Integer.MAX_VALUE));
            case "xs:nonNegativeInteger" -> integer(value, BigDecimal.ZERO, ENDLESS);
            case "xs:positiveInteger" -> integer(value, BigDecimal.ONE, ENDLESS);
            default -> castTo(temporal(type), value);
        };
    }

    /** Casts each value to a type that is no number and no string. */
    static Scalar castTo(AtomicType type, Scalar value) {
        XPathFunction cast = switch (type) {
            case BOOLEAN -> XPathFunction.XS_BOOLEAN;
            case DATE -> XPathFunction.XS_DATE;
            case DATE_TIME -> XPathFunction.XS_DATE_TIME;
            case TIME -> XPathFunction.XS_TIME;
            case DURATION -> XPathFunction.XS_DAY_TIME_DURATION;
            default -> throw new BeyondSubset();
        };
        return value.then(cast, type);
    }

    private static AtomicType temporal(String type) {
        return switch (type) {
            case "xs:boolean" -> AtomicType.BOOLEAN;
            case "xs:date" -> AtomicType.DATE;
            case "xs:dateTime" -> AtomicType.DATE_TIME;
            case "xs:time" -> AtomicType.TIME;
            case "xs:dayTimeDuration" -> AtomicType.DURATION;
            default -> throw new BeyondSubset();
        };
    }

    private static Scalar integer(Scalar value, BigDecimal least, BigDecimal greatest) {
        return value.then(
                XPathFunction.XS_INTEGER, AtomicType.DECIMAL, Scalar.decimal(least), Scalar.decimal(greatest));
    }

    private Scalar arithmetic(XPathFunction operator, Scalar first, Scalar second) {
        boolean shifts = operator == XPathFunction.PLUS || operator == XPathFunction.MINUS;
        boolean isInstant = first.type() == AtomicType.DATE || first.type() == AtomicType.DATE_TIME;
        if (shifts && isInstant && !xpath1) {
            if (second.type() == AtomicType.DURATION && (first.type() == AtomicType.DATE_TIME || isWholeDays(second))) {
                return first.one().then(operator, first.type(), second.one());
            } else if (second.type() == first.type() && operator == XPathFunction.MINUS) {
                return first.one().then(operator, AtomicType.DURATION, second.one());
            }
        }
        Scalar left = xpath1 ? number(first) : operand(first);
        Scalar right = xpath1 ? number(second) : operand(second);
        return left.then(operator, left.type() == AtomicType.DOUBLE ? AtomicType.DOUBLE : right.type(), right);
    }

    /** A date that any other duration moves falls back to the start of its day. */
    private static boolean isWholeDays(Scalar duration) {
        return duration.isConstant()
                && duration.values(List.of()).stream()
                        .allMatch(value -> Objects.requireNonNull(value.decimal())
                                        .remainder(DAY)
                                        .signum()
                                == 0);
    }

    /** Converts an argument that is to be one number, or none. */
    private Scalar operand(Scalar argument) {
        return switch (argument.type()) {
            case DECIMAL, DOUBLE -> xpath1 ? number(argument) : argument.one();
            case UNTYPED -> xpath1 ? number(argument) : argument.one().then(XPathFunction.XS_DOUBLE, AtomicType.DOUBLE);
            case UNKNOWN ->
                xpath1
                        ? refuse()
                        : argument.then(XPathFunction.NUMBERS, AtomicType.DECIMAL)
                                .one();
            default -> throw new BeyondSubset();
        };
    }

    /** Is XPath's {@code string}. What is always one text already stays as it is. */
    private Scalar spelling(Scalar argument) {
        if (argument.type() != AtomicType.UNTYPED
                && argument.type() != AtomicType.STRING
                && argument.type() != AtomicType.UNKNOWN) {
            throw new BeyondSubset();
        }
        return isOneText(argument.operand())
                ? argument.as(AtomicType.STRING).computed()
                : argument.one().then(XPathFunction.STRING, AtomicType.STRING);
    }

    private static boolean isOneText(Operand operand) {
        return operand.equals(Scalar.HERE.operand())
                || operand instanceof Operand.Text
                || (operand instanceof Operand.Call call
                        && XPathFunction.calledBy(call).givesOneText());
    }

    private static Scalar tokens(Scalar text, Scalar separator) {
        if (!PLAIN_SEPARATOR
                .matcher(((Operand.Text) separator.operand()).text())
                .matches()) {
            throw new BeyondSubset();
        }
        return text.then(XPathFunction.TOKENIZE, AtomicType.STRING, separator).several();
    }

    /** A variable's number is not read from its spelling. */
    private static Scalar checked(Scalar value) {
        return value.type() == AtomicType.UNKNOWN ? value.then(XPathFunction.TEXTS, AtomicType.STRING) : value;
    }

    private static Scalar literal(Scalar text) {
        return text.type() == AtomicType.STRING && text.operand() instanceof Operand.Text ? text : refuse();
    }

    private static XPathFunction named(String name) {
        return XPathFunction.valueOf(name.toUpperCase(Locale.ROOT));
    }

    private static Scalar refuse() {
        throw new BeyondSubset();
    }
}
