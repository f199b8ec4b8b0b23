package dev.tamis.engine.saxon;

import java.util.Arrays;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.saxon.expr.ContextOriginator;
import net.sf.saxon.expr.XPathContext;
import net.sf.saxon.functions.AbstractFunction;
import net.sf.saxon.om.FunctionItem;
import net.sf.saxon.om.GroundedValue;
import net.sf.saxon.om.Item;
import net.sf.saxon.om.NamespaceUri;
import net.sf.saxon.om.Sequence;
import net.sf.saxon.om.StructuredQName;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.type.FunctionItemType;
import net.sf.saxon.value.NumericValue;
import net.sf.saxon.value.StringValue;

/**
 * A built-in function that is charged before it runs. Most functions work in proportion to their arguments, which are
 * metered anyway. This class is for those that can do far more in one call, and for every function used as a value.
 */
public final class GuardedFunction extends AbstractFunction {
    /** They may compare each place in one text with each place in another. */
    static final Set<String> SEARCHES = Set.of("contains", "substring-before", "substring-after", "translate");

    static final Set<String> RISKY = words("""
            string-join round round-half-to-even format-date format-dateTime format-time parse-xml parse-xml-fragment
            QName deep-equal serialize sort array:sort array:flatten map:find""");

    /** They put their arguments in a map or an array. */
    static final Set<String> KEEPERS = words("""
            map:entry map:put array:_from-sequence array:append array:put array:insert-before""");

    private static final Set<String> LOOK_WITHIN = Set.of("array:sort", "array:flatten", "map:find");
    private static final Set<String> UNBOUNDED_TYPES = words("""
            decimal integer nonPositiveInteger negativeInteger nonNegativeInteger positiveInteger long int short byte
            unsignedLong unsignedInt unsignedShort unsignedByte duration dayTimeDuration""");

    /** The width in a date's picture, as in {@code [Y,4]}. */
    private static final Pattern WIDTH = Pattern.compile("[,-]\\s*(\\d[\\d\\s]*+)[-\\]]");

    private static final int COMPARISONS_FOR_EACH_STEP = 64;

    private final FunctionItem target;
    private final String name;

    GuardedFunction(FunctionItem target) {
        this.target = target;
        this.name = AllowedFunctions.shortName(target.getFunctionName());
    }

    public static Set<String> words(String text) {
        return Set.of(text.split("\\s+", -1));
    }

    static boolean parsesDigits(StructuredQName type) {
        return type.hasURI(NamespaceUri.SCHEMA) && UNBOUNDED_TYPES.contains(type.getLocalPart());
    }

    @Override
    public Sequence call(XPathContext context, Sequence[] arguments) throws XPathException {
        Meter meter = Meter.running();
        GroundedValue[] values = new GroundedValue[arguments.length];
        boolean looksWithin = LOOK_WITHIN.contains(name) || !(name.startsWith("map:") || name.startsWith("array:"));
        for (int i = 0; i < values.length; i++) {
            values[i] = arguments[i].materialize();
            for (Item item : values[i].asIterable()) {
                meter.fit(looksWithin ? meter.handleWithin(item) : meter.handle(item));
            }
        }
        chargeAhead(meter, values);
        GroundedValue result = apply(context, values).materialize();
        long bytes = 0;
        for (Item item : result.asIterable()) {
            bytes = meter.fit(bytes + meter.handle(item));
        }
        return result;
    }

    private Sequence apply(XPathContext context, GroundedValue[] values) throws XPathException {
        return switch (name) {
            case "parse-xml" -> XmlFunctions.parse(context, values[0], false);
            case "parse-xml-fragment" -> XmlFunctions.parse(context, values[0], true);
            case "QName" -> XmlFunctions.qualifiedName(context, target, values[0], values[1]);
            default -> target.call(context, Arrays.copyOf(values, values.length, Sequence[].class));
        };
    }

    private void chargeAhead(Meter meter, GroundedValue[] values) {
        if (parsesDigits(target.getFunctionName())) {
            meter.convertDigits(length(values[0]));
        } else if (values.length < 2) {
            return;
        } else if (SEARCHES.contains(name)) {
            meter.step(length(values[0]) * length(values[1]) / COMPARISONS_FOR_EACH_STEP);
        } else if (name.equals("string-join")) {
            meter.fit(2L * values[0].getLength() * length(values[1]));
        } else if (name.startsWith("round") && values[1].head() instanceof NumericValue precision) {
            meter.convertDigits((int) Math.abs(precision.getDoubleValue()));
        } else if (name.startsWith("format-date") || name.equals("format-time")) {
            Matcher width = WIDTH.matcher(values[1].head().getStringValue());
            while (width.find()) {
                meter.convertDigits((int) Double.parseDouble(width.group(1).replaceAll("\\s", "")));
            }
        }
    }

    private static long length(GroundedValue value) {
        return value.head() instanceof StringValue text ? text.length() : 0;
    }

    @Override
    public XPathContext makeNewContext(XPathContext caller, ContextOriginator originator) {
        return target.makeNewContext(caller, originator);
    }

    @Override
    public FunctionItemType getFunctionItemType() {
        return target.getFunctionItemType();
    }

    @Override
    public StructuredQName getFunctionName() {
        return target.getFunctionName();
    }

    @Override
    public int getArity() {
        return target.getArity();
    }

    @Override
    public boolean isTrustedResultType() {
        return target.isTrustedResultType();
    }

    @Override
    public String getDescription() {
        return target.getDescription();
    }
}
