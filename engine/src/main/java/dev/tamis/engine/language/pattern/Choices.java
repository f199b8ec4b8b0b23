package dev.tamis.engine.language.pattern;

import com.fasterxml.jackson.core.JsonToken;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Interval;
import dev.tamis.engine.condition.LikePattern;
import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.ValueTest.Place;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.read.EventView;
import dev.tamis.engine.table.Copies;
import dev.tamis.engine.value.Decimals;
import dev.tamis.engine.value.IpAddresses;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads one array of a pattern: the values and operators of which a field must meet one. Strings keep their quotes. */
final class Choices {
    static final Condition HAS_VALUE = Condition.passes(ValueTest.Holds.VALUE);

    static final List<String> OPERATORS = List.of(
            "prefix",
            "suffix",
            "equals-ignore-case",
            "wildcard",
            "anything-but",
            "numeric",
            "cidr",
            "exists",
            "exactly");

    private static final String IGNORING_CASE = "equals-ignore-case";
    private static final Map<String, Relation> RELATIONS = Map.of(
            "<",
            Relation.LESS,
            "<=",
            Relation.AT_MOST,
            "=",
            Relation.EQUAL,
            ">=",
            Relation.AT_LEAST,
            ">",
            Relation.GREATER);

    private final ConditionLimits limits;
    private final Map<TextReading, Set<String>> texts = new EnumMap<>(TextReading.class);
    private final Set<BigDecimal> numbers = new HashSet<>();
    private final List<Condition> others = new ArrayList<>();
    private boolean mayBeAbsent;

    private Choices(ConditionLimits limits) {
        this.limits = limits;
    }

    static PatternField field(String name, PatternSyntax array, ConditionLimits limits) {
        if (array.parts().isEmpty()) {
            throw array.error("an empty array accepts nothing");
        }
        Choices choices = new Choices(limits);
        array.parts().forEach(choices::add);
        return new PatternField(name, array.written(), array.start(), choices.any(), choices.mayBeAbsent);
    }

    private Condition any() {
        List<Condition> all = new ArrayList<>();
        texts.forEach((reading, set) -> all.add(Condition.passes(new ValueTest.TextIn(reading, Copies.set(set)))));
        if (!numbers.isEmpty()) {
            all.add(Condition.passes(new ValueTest.NumberIn(NumberReading.DECIMAL, Copies.set(numbers))));
        }
        all.addAll(others);
        return Condition.or(all);
    }

    private void add(PatternSyntax choice) {
        if (choice.isObject()) {
            addOperator(soleMember(choice));
        } else if (choice.isArray()) {
            throw choice.error("expected a string, a number, true, false, null or an operator, and not an array");
        } else if (choice.type().isNumeric()) {
            numbers.add(number(choice));
        } else if (!choice.isString()) {
            addText(TextReading.TEXT, choice.value());
        } else if (IpAddresses.canonical(choice.value()).equals(IpAddresses.NONE)) {
            addText(TextReading.TEXT, EventView.quoted(choice.value()));
        } else {
            addText(TextReading.ADDRESS, IpAddresses.canonical(choice.value()));
        }
    }

    private void addOperator(PatternSyntax operator) {
        switch (operator.key()) {
            case "exactly" -> addText(TextReading.TEXT, EventView.quoted(string(operator)));
            case "prefix", "suffix", "wildcard", IGNORING_CASE -> addStringTest(operator.key(), operator);
            case "anything-but" -> others.add(Condition.and(HAS_VALUE, Condition.not(excluded(operator))));
            case "numeric" -> addNumeric(operator);
            case "cidr" -> addNetwork(operator);
            case "exists" -> {
                if (!operator.type().isBoolean()) {
                    throw operator.error("'exists' takes true or false");
                }
                mayBeAbsent |= operator.type() == JsonToken.VALUE_FALSE;
                others.add(operator.type() == JsonToken.VALUE_TRUE ? HAS_VALUE : Condition.Constant.FALSE);
            }
            default ->
                throw operator.error(
                        "unknown operator '" + operator.key() + "'; the operators are " + String.join(", ", OPERATORS));
        }
    }

    private void addStringTest(String operator, PatternSyntax argument) {
        switch (operator) {
            case "wildcard" -> addWildcard(argument);
            case IGNORING_CASE ->
                inUpperCase(string(argument)).forEach(text -> addText(TextReading.UPPER, EventView.quoted(text)));
            default -> {
                Place place = operator.equals("prefix") ? Place.START : Place.END;
                if (!argument.isObject()) {
                    addEnd(TextReading.TEXT, place, string(argument));
                } else if (soleMember(argument).key().equals(IGNORING_CASE)) {
                    inUpperCase(string(soleMember(argument))).forEach(text -> addEnd(TextReading.UPPER, place, text));
                } else {
                    throw soleMember(argument).error("'" + operator + "' takes a string, or '" + IGNORING_CASE + "'");
                }
            }
        }
    }

    /** A few capitals, such as the Kelvin sign, are not what their small letters turn back into. */
    private static Stream<String> inUpperCase(String text) {
        return Stream.of(text, text.toLowerCase(Locale.ROOT))
                .map(spelling -> spelling.toUpperCase(Locale.ROOT))
                .distinct();
    }

    private Condition excluded(PatternSyntax operator) {
        PatternSyntax argument = operator.isObject() ? soleMember(operator) : operator;
        List<PatternSyntax> values = argument.oneOrMany();
        Choices excluded = new Choices(limits);
        if (operator.isObject()) {
            if (!Set.of("prefix", "suffix", "wildcard", IGNORING_CASE).contains(argument.key())) {
                throw argument.error("'anything-but' goes with prefix, suffix, wildcard or " + IGNORING_CASE);
            }
            for (PatternSyntax value : values) {
                if (string(value).isEmpty() && Set.of("prefix", "suffix").contains(argument.key())) {
                    throw value.error("an empty " + argument.key() + " would exclude every string");
                }
                excluded.addStringTest(argument.key(), value);
            }
        } else if (!values.isEmpty() && values.stream().allMatch(PatternSyntax::isString)) {
            values.forEach(value -> excluded.addText(TextReading.TEXT, EventView.quoted(value.value())));
        } else if (!values.isEmpty()
                && values.stream().allMatch(value -> value.type().isNumeric())) {
            values.forEach(excluded::add);
        } else {
            throw operator.error("'anything-but' takes one or more strings, one or more numbers, or an operator");
        }
        return excluded.any();
    }

    private void addNumeric(PatternSyntax operator) {
        List<PatternSyntax> terms = operator.parts();
        if (!operator.isArray() || (terms.size() != 2 && terms.size() != 4)) {
            throw operator.error("'numeric' takes one or two comparisons, such as [\">\", 0, \"<=\", 5]");
        }
        Relation first = relation(terms.get(0));
        BigDecimal bound = number(terms.get(1));
        if (terms.size() == 2 && first == Relation.EQUAL) {
            numbers.add(bound);
            return;
        }
        Interval<BigDecimal> interval = Interval.of(first, bound);
        if (terms.size() == 4) {
            Interval<BigDecimal> upper = Interval.of(relation(terms.get(2)), number(terms.get(3)));
            if (interval.high() != null || upper.low() != null) {
                throw operator.error("a range gives > or >= first, and then < or <=");
            } else if (bound.compareTo(number(terms.get(3))) >= 0) {
                throw terms.get(3).error("the upper bound must be greater than the lower");
            }
            interval = new Interval<>(bound, interval.lowIncluded(), upper.high(), upper.highIncluded());
        }
        addTest(new ValueTest.NumberRange(NumberReading.DECIMAL, interval));
    }

    private void addNetwork(PatternSyntax operator) {
        String[] halves = string(operator).split("/", -1);
        String address = IpAddresses.canonical(halves[0]);
        if (halves.length != 2 || address.equals(IpAddresses.NONE) || !halves[1].matches("\\d{1,3}")) {
            throw operator.error("'cidr' takes a network, such as \"10.0.0.0/24\" or \"2001:db8::/32\"");
        }
        int bits = Integer.parseInt(halves[1]);
        if (bits > IpAddresses.bits(address)) {
            throw operator.error("this address has only " + IpAddresses.bits(address) + " bits");
        }
        IpAddresses.prefixes(address, bits)
                .forEach(prefix -> addTest(new ValueTest.Substring(TextReading.ADDRESS, Place.START, prefix)));
    }

    private void addWildcard(PatternSyntax argument) {
        int[] written = EventView.quoted(string(argument)).codePoints().toArray();
        List<Integer> symbols = new ArrayList<>();
        for (int i = 0; i < written.length; i++) {
            // The closing quote is there, so a star or a backslash is never last.
            if (written[i] == '*' && written[i + 1] == '*') {
                throw argument.error("a wildcard cannot have two stars in a row");
            } else if (written[i] == '\\' && written[i + 1] != '*' && written[i + 1] != '\\') {
                throw argument.error("in a wildcard, a backslash comes only before a star or a backslash");
            }
            symbols.add(written[i] == '*' ? LikePattern.ANY_RUN : written[i] == '\\' ? written[++i] : written[i]);
        }
        addTest(new ValueTest.Like(TextReading.TEXT, new LikePattern(symbols)));
    }

    private void addEnd(TextReading reading, Place place, String part) {
        addTest(new ValueTest.Substring(reading, place, place == Place.START ? '"' + part : part + '"'));
    }

    private void addText(TextReading reading, String text) {
        texts.computeIfAbsent(reading, absent -> new HashSet<>()).add(text);
    }

    private void addTest(ValueTest test) {
        others.add(Condition.passes(test));
    }

    private BigDecimal number(PatternSyntax syntax) {
        if (!syntax.type().isNumeric()) {
            throw syntax.error("expected a number, without quotes");
        }
        BigDecimal number = Decimals.parse(syntax.value(), limits.numberLength());
        if (number == null) {
            throw syntax.error("the number is too long or too large");
        }
        return number.stripTrailingZeros();
    }

    private static Relation relation(PatternSyntax syntax) {
        Relation relation = RELATIONS.get(syntax.value());
        if (relation == null) {
            throw syntax.error("expected one of \"<\", \"<=\", \"=\", \">=\" and \">\"");
        }
        return relation;
    }

    private static String string(PatternSyntax syntax) {
        if (!syntax.isString()) {
            throw syntax.error(syntax.key().isEmpty() ? "expected a string" : "'" + syntax.key() + "' takes a string");
        }
        return syntax.value();
    }

    private static PatternSyntax soleMember(PatternSyntax object) {
        if (object.parts().size() != 1) {
            throw object.error("an operator is an object with exactly one key, such as {\"prefix\":\"a\"}");
        }
        return object.parts().get(0);
    }
}
