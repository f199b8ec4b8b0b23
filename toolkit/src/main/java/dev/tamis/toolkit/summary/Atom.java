package dev.tamis.toolkit.summary;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Interval;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.table.Copies;
import dev.tamis.engine.terms.TermExtractor;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The statement that <em>some</em> node of the field shows one of the values.
 *
 * <p>Either of two atoms on one field holds just when the atom of their union does. Both holding is not the same as
 * their intersection, since a path may have many values; so atoms are never intersected.
 */
public record Atom(Field field, Values values) implements Comparable<Atom> {
    private static final int NUMBER_BYTES = 6;

    static Atom presence(Path path) {
        return new Atom(Field.of(path, TermExtractor.Plain.PRESENCE), TextSet.NONE);
    }

    /** Unites atoms of one field. Halving keeps a long list from costing its square. */
    static Atom union(List<Atom> atoms) {
        if (atoms.size() == 1) {
            return atoms.get(0);
        }
        Atom left = union(atoms.subList(0, atoms.size() / 2));
        return left.with(left.values.union(union(atoms.subList(atoms.size() / 2, atoms.size())).values));
    }

    /** Returns whether it is a test of equality, which {@link EqualityHashes} can decide by hashing. */
    public boolean isEquality() {
        return values instanceof Intervals intervals ? intervals.arePoints() : field.isWholeText();
    }

    public boolean isPresence() {
        return field.extractor() == TermExtractor.Plain.PRESENCE;
    }

    Atom with(Values others) {
        return new Atom(field, others);
    }

    /** Moves it to a path that reaches at least as much. */
    Atom at(Path path) {
        return path.equals(field.path()) ? this : new Atom(Field.of(path, field.extractor()), values);
    }

    /** Returns whether it holds whenever the other does. */
    boolean follows(Atom narrower) {
        return isPresence()
                ? leadsTo(narrower.field.path())
                : field.equals(narrower.field) && values.containsAll(narrower.values);
    }

    /** Returns about how long it is when written, with the word that joins it to the next. */
    int bytes() {
        int test = field.bytes() + 5;
        if (values instanceof TextSet set) {
            return set.characters()
                    + (field.isWholeText() || isPresence()
                            ? test + 3 + 3 * set.size()
                            : (test + 9 + field.callBytes()) * set.size());
        }
        Intervals intervals = (Intervals) values;
        return intervals.arePoints()
                ? test + 3 + NUMBER_BYTES * intervals.size()
                : test * intervals.size() + (NUMBER_BYTES + 4) * intervals.finiteBounds();
    }

    Condition condition() {
        List<ValueTest> tests = values instanceof Intervals intervals ? testsOf(intervals) : testsOf((TextSet) values);
        return isPresence()
                ? Condition.some(field.path(), Condition.Constant.TRUE)
                : Condition.or(tests.stream()
                        .map(test -> Condition.some(field.path(), Condition.passes(test)))
                        .toList());
    }

    @Override
    public int compareTo(Atom other) {
        int order = field.compareTo(other.field);
        return order != 0 ? order : values.compareTo(other.values);
    }

    /** Only in XPath does a longer path count: in a pattern, presence is that of a value, which has nothing below it. */
    private boolean leadsTo(Path other) {
        List<Step> steps = field.path().steps();
        return (other.origin() == PathOrigin.DOCUMENT && field.path().origin() == PathOrigin.DOCUMENT)
                ? steps.size() <= other.steps().size()
                        && steps.equals(other.steps().subList(0, steps.size()))
                : other.equals(field.path());
    }

    private List<ValueTest> testsOf(TextSet set) {
        if (field.extractor() instanceof TermExtractor.Text extractor && field.isWholeText()) {
            return List.of(new ValueTest.TextIn(extractor.reading(), Copies.set(set.texts())));
        }
        return set.texts().stream().map(this::testOf).toList();
    }

    private ValueTest testOf(String text) {
        if (field.extractor() instanceof TermExtractor.Words words) {
            return words.form().stemmer() == null
                    ? ValueTest.Phrase.ofFolded(text, words.form(), words.prefixes())
                    : ValueTest.Phrase.of(text, words.form(), false);
        }
        TermExtractor.Text extractor = (TermExtractor.Text) field.extractor();
        TextReading reading = (TextReading) extractor.reading();
        return switch (extractor.cut()) {
            case WHOLE -> new ValueTest.TextIn(reading, Set.of(text));
            case CATEGORIES -> new ValueTest.KindOf(reading, text);
            case PREFIXES -> new ValueTest.Substring(reading, ValueTest.Place.START, text);
            case SUFFIXES -> new ValueTest.Substring(reading, ValueTest.Place.END, text);
            case GRAMS -> new ValueTest.Substring(reading, ValueTest.Place.ANYWHERE, text);
        };
    }

    private List<ValueTest> testsOf(Intervals intervals) {
        return IntStream.range(0, intervals.size())
                .mapToObj(i -> testOf(intervals.low(i), intervals.high(i)))
                .toList();
    }

    private ValueTest testOf(double low, double high) {
        if (!(field.extractor() instanceof TermExtractor.Quantity quantity)) {
            return new ValueTest.DoubleRange(low, high);
        }
        return low == high
                ? new ValueTest.NumberIn(quantity.reading(), Set.of(Intervals.decimal(low)))
                : new ValueTest.NumberRange(quantity.reading(), new Interval<>(bound(low), true, bound(high), true));
    }

    private static @Nullable BigDecimal bound(double bound) {
        return Double.isFinite(bound) ? Intervals.decimal(bound) : null;
    }
}
