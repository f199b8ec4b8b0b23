package dev.tamis.engine.saxon;

import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Substitution;
import dev.tamis.engine.variables.Datum;
import java.math.BigDecimal;
import java.util.List;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.Literal;
import net.sf.saxon.expr.StaticProperty;
import net.sf.saxon.expr.XPathContext;
import net.sf.saxon.expr.instruct.Block;
import net.sf.saxon.expr.parser.RebindingMap;
import net.sf.saxon.om.GroundedValue;
import net.sf.saxon.om.Item;
import net.sf.saxon.om.NamespaceUri;
import net.sf.saxon.om.SequenceIterator;
import net.sf.saxon.om.StructuredQName;
import net.sf.saxon.trace.ExpressionPresenter;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.type.BuiltInAtomicType;
import net.sf.saxon.type.ItemType;
import net.sf.saxon.value.BigDecimalValue;
import net.sf.saxon.value.BooleanValue;
import net.sf.saxon.value.IntegerValue;
import net.sf.saxon.value.SequenceExtent;
import net.sf.saxon.value.SequenceType;
import net.sf.saxon.value.StringValue;
import org.jspecify.annotations.Nullable;

/** A variable that the expression does not bind, and so reads from its subscriber's context. */
final class ContextVariable extends Expression {
    /** The key under which a variable's values stay converted. */
    private static final Object AS_SEQUENCE = new Object();

    private final String name;

    ContextVariable(String name) {
        this.name = name.intern();
    }

    /** Returns the variable's name in the context, or throws if it can have none. */
    static String nameOf(StructuredQName variable) throws XPathException {
        if (!variable.hasURI(NamespaceUri.NULL)) {
            throw new XPathException(
                    "$" + variable.getDisplayName() + " is not defined, and the context's names have no prefix");
        }
        return variable.getLocalPart();
    }

    /** Gives strings, booleans and decimals, of which the whole ones are integers, so that {@code 1 to $n} works. */
    static GroundedValue sequenceOf(Datum datum) {
        return datum.derive(
                AS_SEQUENCE,
                values -> SequenceExtent.makeSequenceExtent(
                        values.stream().map(ContextVariable::item).toList()));
    }

    /** JSON has no dates, so a value that is not of the declared type goes untyped, and Saxon casts it as it would a node. */
    static GroundedValue sequenceOf(Datum datum, SequenceType declared) {
        ItemType type = declared.getPrimaryType();
        if (!type.isPlainType()) {
            return sequenceOf(datum);
        }
        return datum.derive(
                type,
                values -> SequenceExtent.makeSequenceExtent(values.stream()
                        .map(ContextVariable::item)
                        .map(item ->
                                type.matches(item) ? item : StringValue.makeUntypedAtomic(item.getUnicodeStringValue()))
                        .toList()));
    }

    /** Returns a parameter as the literals that would stand in its place, or null if the name is the context's. */
    static @Nullable Expression parameter(String name, Substitution params) throws XPathException {
        try {
            Datum parameter = params.take(name, 0);
            return parameter == null ? null : literalOf(parameter);
        } catch (InvalidCondition tooLong) {
            throw new XPathException(tooLong.reason());
        }
    }

    private static Expression literalOf(Datum parameter) {
        List<Expression> items = parameter.values().stream()
                .<Expression>map(value -> Literal.makeLiteral((GroundedValue) item(value)))
                .toList();
        return items.size() > 1
                ? new Block(items.toArray(Expression[]::new))
                : items.isEmpty() ? Literal.makeEmptySequence() : items.get(0);
    }

    String name() {
        return name;
    }

    @Override
    public ItemType getItemType() {
        return BuiltInAtomicType.ANY_ATOMIC;
    }

    @Override
    protected int computeCardinality() {
        return StaticProperty.ALLOWS_ZERO_OR_MORE;
    }

    /** Keeps the compiler from evaluating it. */
    @Override
    public int getIntrinsicDependencies() {
        return StaticProperty.DEPENDS_ON_RUNTIME_ENVIRONMENT;
    }

    @Override
    public int getImplementationMethod() {
        return ITERATE_METHOD;
    }

    @Override
    public SequenceIterator iterate(XPathContext context) {
        return sequenceOf(Query.message(context).variables().get(name)).iterate();
    }

    @Override
    public Expression copy(RebindingMap rebindings) {
        return new ContextVariable(name).withLocation(getLocation());
    }

    @Override
    public void export(ExpressionPresenter out) {
        out.startElement("contextVariable", this);
        out.emitAttribute("name", name);
        out.endElement();
    }

    @Override
    public String toString() {
        return "$" + name;
    }

    @Override
    public String toShortString() {
        return toString();
    }

    private static Item item(Object value) {
        if (value instanceof BigDecimal number) {
            return number.scale() <= 0
                    ? IntegerValue.makeIntegerValue(number.toBigInteger())
                    : new BigDecimalValue(number);
        }
        return value instanceof Boolean truth ? BooleanValue.get(truth) : new StringValue((String) value);
    }
}
