package dev.tamis.engine.value;

import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.ValueTest.DoubleOtherThan;
import dev.tamis.engine.condition.ValueTest.DoubleRange;
import dev.tamis.engine.condition.ValueTest.Holds;
import dev.tamis.engine.condition.ValueTest.KindOf;
import dev.tamis.engine.condition.ValueTest.Like;
import dev.tamis.engine.condition.ValueTest.NumberIn;
import dev.tamis.engine.condition.ValueTest.NumberRange;
import dev.tamis.engine.condition.ValueTest.Phrase;
import dev.tamis.engine.condition.ValueTest.Regex;
import dev.tamis.engine.condition.ValueTest.Substring;
import dev.tamis.engine.condition.ValueTest.TextIn;
import dev.tamis.engine.condition.ValueTest.TextRange;
import dev.tamis.engine.regex.Searcher;
import dev.tamis.engine.variables.Context;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;

/** Decides whether one value passes a test. This is the definition; the index only ever approximates it. */
public final class ValueTests {
    private ValueTests() {}

    /** Takes any test, and the searcher in which this thread keeps what it has learned of regular expressions. */
    public static boolean passes(ValueTest test, Value value, Now now, Context context, Searcher searcher) {
        if (test instanceof ValueTest.Given given) {
            List<ValueTest> tests = given.testsIn(context);
            for (int i = 0; i < tests.size(); i++) {
                if (passes(tests.get(i), value, now, context, searcher)) {
                    return true;
                }
            }
            return false;
        }
        return test instanceof Regex regex
                ? searcher.finds(regex.pattern(), value.text(regex.reading()))
                : passes(test, value, now);
    }

    /** Takes any test, one that a variable gives too. */
    public static boolean passes(ValueTest test, Value value, Now now, Context context) {
        if (!(test instanceof ValueTest.Given given)) {
            return passes(test, value, now);
        }
        return given.testsIn(context).stream().anyMatch(made -> passes(made, value, now));
    }

    public static boolean passes(ValueTest test, Value value, Now now) {
        if (test instanceof TextIn in) {
            return in.texts().contains(value.text(in.reading()));
        } else if (test instanceof DoubleRange range) {
            return range.low() <= value.asDouble() && value.asDouble() <= range.high();
        } else if (test instanceof NumberRange range) {
            BigDecimal quantity = value.quantity(range.reading(), now);
            return quantity != null && range.interval().contains(quantity, Comparator.naturalOrder());
        } else if (test instanceof NumberIn in) {
            BigDecimal quantity = value.quantity(in.reading(), now);
            return quantity != null && in.numbers().contains(quantity.stripTrailingZeros());
        } else if (test instanceof Substring substring) {
            String text = value.text(substring.reading());
            return switch (substring.place()) {
                case START -> text.startsWith(substring.part());
                case END -> text.endsWith(substring.part());
                case ANYWHERE -> Occurrences.any(text, substring.part(), at -> true);
            };
        } else if (test instanceof TextRange range) {
            String text = value.text(range.reading());
            return range.interval().contains(text, Texts.BY_CODE_POINT)
                    && !(range.reading() == TextReading.DATE && Times.hasYearLast(text));
        } else if (test instanceof Like like) {
            return Texts.fits(value.text(like.reading()), like.pattern());
        } else if (test instanceof Regex regex) {
            return new Searcher(0, RegexMeter::new).finds(regex.pattern(), value.text(regex.reading()));
        } else if (test instanceof Phrase phrase) {
            return PhraseSearch.holds(phrase.form().fold(value.text(TextReading.TEXT)), phrase);
        } else if (test instanceof ValueTest.InNetwork network) {
            return IpAddresses.hasPrefix(value.text(TextReading.IP), network.prefixes());
        } else if (test instanceof KindOf kind) {
            String text = value.text(kind.reading());
            return text.startsWith(kind.category())
                    && Texts.endsCategory(text, kind.category().length());
        } else if (test instanceof DoubleOtherThan other) {
            return value.isDouble() && value.asDouble() != other.number();
        }
        return test instanceof Holds;
    }
}
