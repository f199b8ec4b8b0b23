package dev.tamis.toolkit.summary;

import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A language in which boxes are written as ordinary subscriptions. What it cannot say, it widens first. */
interface SummaryDialect {
    /** Returns the one for paths from that origin. */
    static SummaryDialect of(PathOrigin origin) {
        return switch (origin) {
            case DOCUMENT -> XPathDialect.INSTANCE;
            case EVENT -> PatternDialect.INSTANCE;
            case HERE, BODY, ENVELOPE, PREVIOUS, PREVIOUS_ENVELOPE -> FilterDialect.INSTANCE;
        };
    }

    Language language();

    /** Returns a path that it can write and that reaches all that this one does, or null. */
    @Nullable
    Path widen(Path path);

    /** Returns whether it can write the atom so that it holds of all the same messages, under any schema. */
    boolean canSay(Atom atom);

    /** Returns those of a box's atoms that it can write side by side. */
    default List<Atom> together(List<Atom> atoms) {
        return atoms;
    }

    /** Writes a box of such atoms. */
    String write(Box box);

    /** Returns the subscription that passes what any of the written boxes does. */
    Definition anyOf(List<String> boxes);

    static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** Writes a bound of {@link Intervals}, with an exponent only where that is much shorter. */
    static String number(double bound) {
        BigDecimal decimal = Intervals.decimal(bound);
        return Math.abs(decimal.scale()) < 16 ? decimal.toPlainString() : decimal.toString();
    }

    /** Returns whether the text survives being sent and parsed: it has no control character, nor half a surrogate pair. */
    static boolean isPrintable(String text) {
        return text.codePoints()
                .allMatch(c -> c >= ' ' && c != 0xFFFE && c != 0xFFFF && Character.getType(c) != Character.SURROGATE);
    }

    static List<String> texts(Atom atom) {
        return atom.values() instanceof TextSet set ? set.texts() : List.of();
    }

    /** Returns whether all that is left of the atom is that its path exists. */
    static boolean asksOnlyPresence(Atom atom) {
        return atom.isPresence() || (atom.values() instanceof Intervals intervals && intervals.isEverything());
    }
}
