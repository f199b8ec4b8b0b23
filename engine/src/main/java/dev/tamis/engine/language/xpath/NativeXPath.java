package dev.tamis.engine.language.xpath;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.language.BeyondSubset;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import org.jspecify.annotations.Nullable;

/** The native subset alone, without what it computes or reads from a context, for those who treat the rest of XPath in a way of their own. */
public final class NativeXPath {
    /** Stands in a {@linkplain #selection selection} where a selected node is the context. It is never evaluated. */
    public static final Condition SELECTED = new Condition.Delegated(message -> true);

    private NativeXPath() {}

    /** Returns when the expression is true, or null if it is beyond the subset. It may hold a bare {@code Sole}. */
    public static @Nullable Condition truth(Definition definition, ConditionLimits limits) {
        try {
            return ifPlain(new Translator(definition, true).translate(Parser.parse(definition, limits)));
        } catch (BeyondSubset | StackOverflowError e) {
            return null;
        }
    }

    /**
     * Returns which nodes the expression selects, as a condition on the document node: {@code a[b]/c} becomes
     * {@code Some(a, And(Some(b), Some(c, SELECTED)))}. It is null unless the expression is in the subset
     * and gives a set of nodes.
     */
    public static @Nullable Condition selection(Definition definition, ConditionLimits limits) {
        try {
            Syntax whole = Parser.parse(definition, limits);
            return isSet(whole) ? ifPlain(new Translator(definition, true).select(whole, SELECTED)) : null;
        } catch (BeyondSubset | StackOverflowError e) {
            return null;
        }
    }

    private static @Nullable Condition ifPlain(Condition condition) {
        return isPlain(condition) ? condition : null;
    }

    private static boolean isPlain(Condition condition) {
        if (condition instanceof Condition.Passes passes) {
            return !(passes.test() instanceof ValueTest.Given || passes.test() instanceof ValueTest.Regex);
        }
        return !(condition instanceof Condition.Computed || condition instanceof Condition.Doubt)
                && condition.children().stream().allMatch(NativeXPath::isPlain);
    }

    /** A sequence, filtered or not, may give a node twice. */
    private static boolean isSet(Syntax nodes) {
        if (nodes instanceof Syntax.Route route) {
            return route.absolute()
                    || route.segments().size() != 1
                    || !(route.segments().get(0) instanceof Syntax.Group group)
                    || isSet(group.nodes());
        }
        return nodes instanceof Syntax.Union;
    }
}
