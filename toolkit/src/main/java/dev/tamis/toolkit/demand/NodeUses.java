package dev.tamis.toolkit.demand;

import dev.tamis.engine.saxon.GuardedFunction;
import dev.tamis.toolkit.demand.PathDemand.Use;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import net.sf.saxon.expr.AdjacentTextNodeMerger;
import net.sf.saxon.expr.ArithmeticExpression;
import net.sf.saxon.expr.AtomicSequenceConverter;
import net.sf.saxon.expr.Atomizer;
import net.sf.saxon.expr.BooleanExpression;
import net.sf.saxon.expr.CardinalityChecker;
import net.sf.saxon.expr.CastingExpression;
import net.sf.saxon.expr.ComparisonExpression;
import net.sf.saxon.expr.EmptyTextNodeRemover;
import net.sf.saxon.expr.ErrorExpression;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.IdentityComparison;
import net.sf.saxon.expr.InstanceOfExpression;
import net.sf.saxon.expr.IntegerRangeTest;
import net.sf.saxon.expr.IsLastExpression;
import net.sf.saxon.expr.ItemChecker;
import net.sf.saxon.expr.LookupAllExpression;
import net.sf.saxon.expr.LookupExpression;
import net.sf.saxon.expr.NegateExpression;
import net.sf.saxon.expr.RangeExpression;
import net.sf.saxon.expr.SingleItemFilter;
import net.sf.saxon.expr.SingletonAtomizer;
import net.sf.saxon.expr.SuppliedParameterReference;
import net.sf.saxon.expr.TailCallLoop;
import net.sf.saxon.expr.TailExpression;
import net.sf.saxon.expr.TryCatch;
import net.sf.saxon.expr.VennExpression;
import net.sf.saxon.expr.compat.GeneralComparison10;
import net.sf.saxon.expr.instruct.CopyOf;
import net.sf.saxon.expr.instruct.ParentNodeConstructor;
import net.sf.saxon.expr.instruct.SimpleNodeConstructor;
import net.sf.saxon.ma.arrays.SquareArrayConstructor;
import net.sf.saxon.type.AnyItemType;
import net.sf.saxon.type.UType;
import net.sf.saxon.type.coercion.SequenceCoercer;
import org.jspecify.annotations.Nullable;

/** What Saxon's operators and functions do with the nodes that they are given. Any other may do anything. */
final class NodeUses {
    /**
     * @param use how much it looks at
     * @param passesOn whether those nodes may be in its value
     */
    record Effect(Use use, boolean passesOn) {}

    private static final Effect INSPECTS = new Effect(Use.NODE, false);
    private static final Effect ATOMIZES = new Effect(Use.VALUE, false);
    private static final Effect COPIES = new Effect(Use.WHOLE, false);
    private static final Effect PICKS = new Effect(Use.NODE, true);

    /** A map or array stands for the nodes in it, and these may read one as a key. */
    private static final Effect PICKS_BY_VALUE = new Effect(Use.VALUE, true);

    private static final Map<Effect, List<Class<?>>> OPERATORS = Map.of(
            INSPECTS,
            List.of(
                    BooleanExpression.class,
                    ErrorExpression.class,
                    IdentityComparison.class,
                    InstanceOfExpression.class,
                    IsLastExpression.class,
                    SuppliedParameterReference.class),
            ATOMIZES,
            List.of(
                    ArithmeticExpression.class,
                    AtomicSequenceConverter.class,
                    Atomizer.class,
                    CastingExpression.class,
                    ComparisonExpression.class,
                    GeneralComparison10.class,
                    IntegerRangeTest.class,
                    NegateExpression.class,
                    RangeExpression.class,
                    SimpleNodeConstructor.class,
                    SingletonAtomizer.class),
            COPIES,
            List.of(CopyOf.class, ParentNodeConstructor.class),
            PICKS,
            List.of(
                    AdjacentTextNodeMerger.class,
                    CardinalityChecker.class,
                    EmptyTextNodeRemover.class,
                    ItemChecker.class,
                    SingleItemFilter.class,
                    TailCallLoop.class,
                    TailExpression.class,
                    TryCatch.class,
                    VennExpression.class,
                    SquareArrayConstructor.class,
                    LookupAllExpression.class),
            PICKS_BY_VALUE,
            List.of(LookupExpression.class));

    private static final Map<Effect, Set<String>> FUNCTIONS = Map.of(
            INSPECTS,
            GuardedFunction.words("""
                    boolean count empty exists in-scope-prefixes last local-name name namespace-uri
                    namespace-uri-for-prefix nilled node-name not position resolve-QName
                    Q{http://saxon.sf.net/}dynamic-error-info"""),
            ATOMIZES,
            GuardedFunction.words("concat data normalize-space number string string-join string-length"),
            COPIES,
            GuardedFunction.words("deep-equal serialize xml-to-json"),
            PICKS,
            GuardedFunction.words("""
                    exactly-one head innermost insert-before one-or-more outermost remove reverse subsequence tail
                    trace unordered zero-or-one map:contains map:entry map:find map:get map:keys map:merge
                    map:put map:remove map:size array:_from-sequence array:append array:flatten array:get array:head
                    array:insert-before array:join array:put
                    array:remove array:reverse array:size array:subarray array:tail"""),
            PICKS_BY_VALUE,
            Set.of("sort", "array:sort"));

    private NodeUses() {}

    static @Nullable Effect ofOperator(Expression expression) {
        if (expression instanceof SequenceCoercer) {
            return expression.getItemType().isPlainType()
                    ? ATOMIZES
                    : UType.XNODE.subsumes(expression.getItemType().getUType())
                                    || expression.getItemType() instanceof AnyItemType
                            ? PICKS
                            : PICKS_BY_VALUE;
        }
        return find(OPERATORS, classes -> classes.stream().anyMatch(type -> type.isInstance(expression)));
    }

    static @Nullable Effect ofFunction(String name) {
        return find(FUNCTIONS, names -> names.contains(name));
    }

    private static <T> @Nullable Effect find(Map<Effect, T> table, Predicate<T> holds) {
        return table.entrySet().stream()
                .filter(entry -> holds.test(entry.getValue()))
                .map(Map.Entry::getKey)
                .findAny()
                .orElse(null);
    }
}
