package dev.tamis.toolkit.summary;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.prefilter.Prefilter;
import dev.tamis.engine.prefilter.Prefilters;
import dev.tamis.engine.terms.TermExtractor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Widens a condition to a few boxes, of which a message that passes the condition passes at least one.
 *
 * <p>The boxes are the terms and ranges of the condition's {@link Prefilter}. A negation is dropped whole, so nothing is
 * ever widened beneath one. Of a test on context, {@code now()} or a schema's hierarchy there remains at most that its
 * path exists, so a cover stays true when any of those changes.
 */
public final class Covers {
    /** A conjunction of alternatives is multiplied out up to this many boxes. */
    private static final int MAX_PRODUCT = 16;

    private static final List<Box> EVERYTHING = List.of(Box.EVERYTHING);

    private Covers() {}

    /** Returns no box if nothing passes the condition. */
    public static List<Box> of(Condition condition) {
        return of(Prefilters.of(condition));
    }

    private static List<Box> of(Prefilter prefilter) {
        if (prefilter instanceof Prefilter.All all) {
            List<Box> product = EVERYTHING;
            for (Prefilter part : all.parts()) {
                product = both(product, of(part));
            }
            return product;
        } else if (prefilter instanceof Prefilter.Any any) {
            return either(any.parts());
        } else if (prefilter instanceof Prefilter.Computed computed) {
            return of(Prefilter.all(computed.inputs().stream()
                    .<Prefilter>map(Prefilter.Present::new)
                    .toList()));
        } else if (prefilter instanceof Prefilter.Item item) {
            return of(item.part());
        } else if (prefilter instanceof Prefilter.Present present) {
            return List.of(Box.of(Atom.presence(present.path().withoutSubscripts())));
        } else if (prefilter instanceof Prefilter.HasText has) {
            return List.of(Box.of(atom(has.path(), has.extractor(), TextSet.of(has.written()))));
        } else if (prefilter instanceof Prefilter.HasNumber has) {
            return List.of(Box.of(atom(has.path(), has.scale(), Intervals.of(has.number(), has.number()))));
        }
        return prefilter instanceof Prefilter.Range range ? of(range) : EVERYTHING;
    }

    private static List<Box> of(Prefilter.Range range) {
        boolean oneSided = range.low() == Double.NEGATIVE_INFINITY || range.high() == Double.POSITIVE_INFINITY;
        if (oneSided || range.sameNumber()) {
            return range.low() > range.high()
                    ? List.of()
                    : List.of(Box.of(atom(range.path(), range.scale(), Intervals.of(range.low(), range.high()))));
        }
        return List.of(Box.of(List.of(
                atom(range.path(), range.scale(), Intervals.of(range.low(), Double.POSITIVE_INFINITY)),
                atom(range.path(), range.scale(), Intervals.of(Double.NEGATIVE_INFINITY, range.high())))));
    }

    private static Atom atom(Path path, TermExtractor extractor, Values values) {
        return isTimeless(extractor)
                ? new Atom(Field.of(path.withoutSubscripts(), extractor), values)
                : Atom.presence(path.withoutSubscripts());
    }

    /** Returns whether what the extractor sees depends on the message alone, and a test can say it again. */
    private static boolean isTimeless(TermExtractor extractor) {
        if (extractor instanceof TermExtractor.Text text) {
            return text.reading() instanceof TextReading;
        } else if (extractor instanceof TermExtractor.Quantity quantity) {
            return quantity.reading() == NumberReading.DECIMAL || quantity.reading() == NumberReading.TIME;
        }
        return extractor instanceof TermExtractor.Words || extractor instanceof TermExtractor.XsDouble;
    }

    /** Gathers the alternatives that test one field alone, as those of an {@code IN} do, into one atom. */
    private static List<Box> either(List<Prefilter> parts) {
        List<Box> boxes = new ArrayList<>();
        Map<Field, List<Atom>> lone = new TreeMap<>();
        for (Prefilter part : parts) {
            for (Box box : of(part)) {
                if (box.atoms().isEmpty()) {
                    return EVERYTHING;
                } else if (box.atoms().size() == 1) {
                    Atom atom = box.atoms().get(0);
                    lone.computeIfAbsent(atom.field(), field -> new ArrayList<>())
                            .add(atom);
                } else {
                    boxes.add(box);
                }
            }
        }
        lone.values().forEach(atoms -> boxes.add(Box.of(Atom.union(atoms))));
        return boxes;
    }

    private static List<Box> both(List<Box> left, List<Box> right) {
        if (left.equals(EVERYTHING) || right.equals(EVERYTHING)) {
            return left.equals(EVERYTHING) ? right : left;
        } else if (left.size() > 1 && right.size() > 1 && (long) left.size() * right.size() > MAX_PRODUCT) {
            return both(left, List.of(Box.around(right)));
        }
        List<Box> product = new ArrayList<>();
        for (Box one : left) {
            for (Box other : right) {
                List<Atom> atoms = new ArrayList<>(one.atoms());
                atoms.addAll(other.atoms());
                product.add(Box.of(atoms));
            }
        }
        return product;
    }
}
