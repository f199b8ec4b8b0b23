package dev.tamis.engine.oracle;

import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** The part of a filter that gives values. */
public sealed interface Term {
    /** With no steps, this is {@code this}. */
    record Path(List<Step> steps) implements Term {}

    /** An attribute's name starts with {@code @}. The wildcards are {@code *} and {@code @*}. */
    record Step(String name, OptionalInt index) {
        /** The name of the step that {@code json(x)} takes from {@code x}. */
        public static final String JSON = "json()";
    }

    record Header(String name) implements Term {}

    /** It is given if it is the value of a variable. */
    record Text(String text, boolean given) implements Term {
        public Text(String text) {
            this(text, false);
        }
    }

    record Numeral(String spelling) implements Term {}

    record Bool(boolean value) implements Term {}

    record Variable(String name) implements Term {}

    record Timestamp(String text) implements Term {}

    record Now() implements Term {}

    /** A time plus an interval, or minus one if the amount is negative. */
    record Shifted(Term time, int amount, ChronoUnit unit) implements Term {}

    record Arithmetic(Term left, char operator, Term right) implements Term {}

    record Minus(Term operand) implements Term {}

    record Count(Path path) implements Term {}

    /** One of the functions that take values, such as {@code lower}. */
    record Call(String function, List<Term> arguments) implements Term {}

    static Path path(String... names) {
        return new Path(Stream.of(names)
                .map(name -> new Step(name, OptionalInt.empty()))
                .toList());
    }

    static Term number(Object spelling) {
        return new Numeral(spelling.toString());
    }

    static Term call(String function, Term... arguments) {
        return new Call(function, List.of(arguments));
    }
}
