package dev.tamis.engine.language.xpath;

import dev.tamis.engine.language.BeyondSubset;
import dev.tamis.engine.language.xpath.Syntax.Route;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The variables that an expression binds itself, at one place in it. They are written out where they are read: {@code
 * some $i in //item satisfies $i/@n = 1} is {@code //item[@n = 1]}. So a relative path can only be read where the
 * context is the one that it was bound under.
 *
 * @param level how many predicates and quantifiers over nodes lie around the place
 * @param written what {@code .} means there
 */
record Bindings(int level, Dot written, @Nullable Binding latest) {
    static final Bindings NONE = new Bindings(0, Dot.CONTEXT, null);

    /** What the context item is, which a quantifier does not change, though its translation does. */
    enum Dot {
        CONTEXT,
        DOCUMENT,
        OUT_OF_REACH
    }

    /** A name, with those that were bound before it. */
    record Binding(
            String name, Syntax value, int level, @Nullable Binding earlier) {}

    Bindings inPredicate() {
        return new Bindings(level + 1, Dot.CONTEXT, latest);
    }

    Bindings with(String name, Syntax value) {
        return new Bindings(level, written, new Binding(name, value, level, latest));
    }

    /** Binds the name to each node in turn, which becomes the context of the translation. */
    Bindings withEachNode(String name) {
        Dot dot = level == 0 || written == Dot.DOCUMENT ? Dot.DOCUMENT : Dot.OUT_OF_REACH;
        return new Bindings(level + 1, dot, latest).with(name, Route.CONTEXT);
    }

    /** Returns what the name stands for, or null if the expression does not bind it. */
    @Nullable
    Syntax find(String name) {
        for (Binding binding = latest; binding != null; binding = binding.earlier) {
            if (binding.name.equals(name)) {
                Syntax value = binding.value;
                if (binding.level == level || isFixed(value)) {
                    return value;
                }
                throw new BeyondSubset();
            }
        }
        return null;
    }

    /** Returns a path that starts at the context item as it was written. */
    Route fromDot(List<Syntax.Segment> segments) {
        if (written == Dot.OUT_OF_REACH) {
            throw new BeyondSubset();
        }
        return new Route(written == Dot.DOCUMENT, segments);
    }

    private static boolean isFixed(Syntax value) {
        return value instanceof Syntax.Text
                || value instanceof Syntax.Numeral
                || value instanceof Syntax.Given
                || (value instanceof Route route && route.absolute())
                || (value instanceof Syntax.Sequence sequence
                        && sequence.items().stream().allMatch(Bindings::isFixed));
    }
}
