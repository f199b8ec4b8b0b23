package dev.tamis.engine.oracle;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The values that a term gives. Computed numbers and times go back to text, as every other value is. */
final class Terms {
    private static final int PROMISED_DIGITS = MathContext.DECIMAL128.getPrecision();
    private static final double EARTH_RADIUS = 6_371_008.8;
    private static final BigDecimal POLE = BigDecimal.valueOf(90);

    private final Map<String, String> headers;
    private final Map<String, Object> context;

    Terms(Map<String, String> headers, Map<String, Object> context) {
        this.headers = headers;
        this.context = context;
    }

    /** Returns the literals that a variable stands for, or any other term alone. */
    List<Term> writtenOut(Term term) {
        return term instanceof Term.Variable variable ? literals(context.get(variable.name())) : List.of(term);
    }

    /** An empty list counts as present. */
    boolean isPresent(Term term, Node here) {
        return term instanceof Term.Variable variable
                ? context.get(variable.name()) != null
                : !values(term, here).isEmpty();
    }

    /** Returns whether the term gives the value only as a JSON string. */
    boolean isJsonString(String value, Term term, Node here) {
        return term instanceof Term.Path path
                && Paths.items(Paths.follow(path, here)).stream()
                        .filter(item -> Paths.values(List.of(item)).contains(value))
                        .allMatch(item -> item instanceof Node.Scalar scalar && scalar.isJsonString());
    }

    boolean isNull(Term term, Node here) {
        return (term instanceof Term.Path path ? Paths.items(Paths.follow(path, here)) : values(term, here)).isEmpty();
    }

    private static List<Term> literals(Object json) {
        if (json instanceof List<?> items) {
            return items.stream().flatMap(item -> literals(item).stream()).toList();
        } else if (json instanceof BigDecimal number) {
            return List.of(new Term.Numeral(number.toPlainString()));
        } else if (json instanceof Boolean truth) {
            return List.of(new Term.Bool(truth));
        }
        return json == null ? List.of() : List.of(new Term.Text((String) json, true));
    }

    List<String> values(Term term, Node here) {
        if (term instanceof Term.Path path) {
            return Paths.values(Paths.follow(path, here));
        } else if (term instanceof Term.Variable) {
            return writtenOut(term).stream()
                    .flatMap(literal -> values(literal, here).stream())
                    .toList();
        } else if (term instanceof Term.Text text) {
            return List.of(text.text());
        } else if (term instanceof Term.Numeral numeral) {
            return List.of(numeral.spelling());
        } else if (term instanceof Term.Bool bool) {
            return List.of(String.valueOf(bool.value()));
        } else if (term instanceof Term.Header header) {
            return headers.keySet().stream()
                    .filter(header.name()::equalsIgnoreCase)
                    .map(headers::get)
                    .toList();
        } else if (term instanceof Term.Count count) {
            return List.of(
                    String.valueOf(Paths.items(Paths.follow(count.path(), here)).size()));
        } else if (term instanceof Term.Minus minus) {
            return texts(only(minus.operand(), here).map(BigDecimal::negate).map(Terms::promised));
        } else if (term instanceof Term.Arithmetic arithmetic) {
            return texts(only(arithmetic.left(), here)
                    .flatMap(left -> only(arithmetic.right(), here)
                            .flatMap(right -> calculate(left, arithmetic.operator(), right))));
        } else if (term instanceof Term.Call call) {
            return call(call, here);
        }
        return List.of(time(term).toString());
    }

    private List<String> call(Term.Call call, Node here) {
        if (call.function().equals("distance")) {
            List<BigDecimal> degrees = call.arguments().stream()
                    .flatMap(argument -> only(argument, here).stream())
                    .toList();
            return degrees.size() == 4 ? texts(distance(degrees)) : List.of();
        }
        Stream<String> each = values(call.arguments().get(0), here).stream();
        Stream<?> results = switch (call.function()) {
            case "lower" -> each.map(value -> value.toLowerCase(Locale.ROOT));
            case "upper" -> each.map(value -> value.toUpperCase(Locale.ROOT));
            case "text" -> each;
            case "prose" -> each.map(Phrases::prose);
            case "epoch" ->
                each.flatMap(value -> Readings.number(value).stream()).map(seconds -> instant(seconds));
            case "epoch_ms" ->
                each.flatMap(value -> Readings.number(value).stream()).map(millis -> instant(millis.movePointLeft(3)));
            case "length" -> each.map(value -> value.codePoints().count());
            case "abs" -> each.flatMap(value -> Readings.number(value).stream()).map(BigDecimal::abs);
            default -> throw new IllegalArgumentException(call.function());
        };
        return results.map(String::valueOf).toList();
    }

    /** Writes nine digits of a second, which is one of the forms that {@link Readings} knows. */
    private static String instant(BigDecimal seconds) {
        if (seconds.abs().doubleValue() > 5e10 || seconds.stripTrailingZeros().scale() > 9) {
            throw new Undecided("a time that java.time does not hold");
        }
        BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
        return Instant.ofEpochSecond(
                        whole.longValue(),
                        seconds.subtract(whole).movePointRight(9).longValue())
                .atOffset(ZoneOffset.UTC)
                .format(DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSSSSX"));
    }

    private Optional<BigDecimal> only(Term operand, Node here) {
        List<String> values = values(operand, here);
        return values.size() == 1 ? Readings.number(values.get(0)) : Optional.empty();
    }

    private static Optional<BigDecimal> calculate(BigDecimal left, char operator, BigDecimal right) {
        if ((operator == '/' || operator == '%') && right.signum() == 0) {
            return Optional.empty();
        }
        return Optional.of(
                switch (operator) {
                    case '+' -> promised(left.add(right));
                    case '-' -> promised(left.subtract(right));
                    case '*' -> promised(left.multiply(right));
                    case '/' -> left.divide(right, MathContext.DECIMAL128);
                    case '%' -> promised(left.remainder(right));
                    default -> throw new IllegalArgumentException("operator " + operator);
                });
    }

    private static BigDecimal promised(BigDecimal exact) {
        if (exact.round(MathContext.DECIMAL128).compareTo(exact) != 0) {
            throw new Undecided("a result of more than " + PROMISED_DIGITS + " digits");
        }
        return exact;
    }

    /** Measures the angle between two unit vectors, which is accurate at every distance. */
    private static Optional<Double> distance(List<BigDecimal> degrees) {
        if (degrees.get(0).abs().compareTo(POLE) > 0 || degrees.get(2).abs().compareTo(POLE) > 0) {
            return Optional.empty();
        }
        double[] from = unitVector(degrees.get(0).doubleValue(), degrees.get(1).doubleValue());
        double[] to = unitVector(degrees.get(2).doubleValue(), degrees.get(3).doubleValue());
        double apart = 0;
        double together = 0;
        for (int axis = 0; axis < 3; axis++) {
            apart = Math.hypot(apart, from[axis] - to[axis]);
            together = Math.hypot(together, from[axis] + to[axis]);
        }
        return Optional.of(2 * Math.atan2(apart, together) * EARTH_RADIUS);
    }

    private static double[] unitVector(double latitude, double longitude) {
        if (Math.abs(longitude) > 1e6) {
            throw new Undecided("a longitude too large to place");
        }
        double north = Math.toRadians(latitude);
        double east = Math.toRadians(longitude);
        return new double[] {Math.cos(north) * Math.cos(east), Math.cos(north) * Math.sin(east), Math.sin(north)};
    }

    private static Instant time(Term term) {
        if (term instanceof Term.Shifted shifted) {
            return time(shifted.time()).plus(shifted.unit().getDuration().multipliedBy(shifted.amount()));
        }
        return term instanceof Term.Timestamp timestamp
                ? Readings.time(timestamp.text()).orElseThrow()
                : Subscription.NOW;
    }

    private static List<String> texts(Optional<?> value) {
        return value.map(present -> List.of(present.toString())).orElse(List.of());
    }
}
