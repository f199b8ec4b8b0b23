package dev.tamis.engine.saxon;

import java.util.Map;
import java.util.Set;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.FunctionCall;
import net.sf.saxon.expr.Literal;
import net.sf.saxon.expr.SystemFunctionCall;
import net.sf.saxon.om.FunctionItem;
import net.sf.saxon.om.NamespaceUri;
import net.sf.saxon.om.StructuredQName;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.value.QNameValue;
import org.jspecify.annotations.Nullable;

/** The functions that see nothing but their arguments and the message. Every other one is refused. */
public final class AllowedFunctions {
    private static final Map<NamespaceUri, String> PURE_LIBRARIES = Map.of(
            NamespaceUri.SCHEMA, "xs:",
            NamespaceUri.MATH, "math:",
            NamespaceUri.MAP_FUNCTIONS, "map:",
            NamespaceUri.ARRAY_FUNCTIONS, "array:");

    private static final Set<String> STANDARD = GuardedFunction.words("""
            abs adjust-date-to-timezone adjust-dateTime-to-timezone adjust-time-to-timezone analyze-string apply avg
            base-uri boolean ceiling codepoint-equal codepoints-to-string collation-key compare concat contains
            contains-token count current-date current-dateTime current-time data dateTime day-from-date
            day-from-dateTime days-from-duration deep-equal default-collation default-language distinct-values
            document-uri element-with-id empty encode-for-uri ends-with error escape-html-uri exactly-one exists false
            filter floor fold-left fold-right for-each for-each-pair format-date format-dateTime format-integer
            format-number format-time function-arity function-name generate-id has-children head hours-from-dateTime
            hours-from-duration hours-from-time id idref implicit-timezone in-scope-prefixes index-of innermost
            insert-before iri-to-uri json-to-xml lang last local-name local-name-from-QName lower-case matches max min
            minutes-from-dateTime minutes-from-duration minutes-from-time month-from-date month-from-dateTime
            months-from-duration name namespace-uri namespace-uri-for-prefix namespace-uri-from-QName nilled node-name
            normalize-space normalize-unicode not number one-or-more outermost parse-ietf-date parse-json parse-xml
            parse-xml-fragment path position prefix-from-QName QName random-number-generator remove replace
            resolve-QName resolve-uri reverse root round round-half-to-even seconds-from-dateTime
            seconds-from-duration seconds-from-time serialize sort starts-with static-base-uri string string-join
            string-length string-to-codepoints subsequence substring substring-after substring-before sum tail
            timezone-from-date timezone-from-dateTime timezone-from-time tokenize trace translate true unordered
            upper-case xml-to-json year-from-date year-from-dateTime years-from-duration zero-or-one""");

    /**
     * Saxon itself calls these, for {@code position() < 1.5} or any bound that may not be an integer, and for
     * {@code $err:code} and its kin. They read nothing.
     */
    private static final Set<StructuredQName> ADDED_BY_SAXON =
            Set.of(NamespaceUri.SAXON.qName("is-whole-number"), NamespaceUri.SAXON.qName("dynamic-error-info"));

    private AllowedFunctions() {}

    static boolean allows(StructuredQName name) {
        return PURE_LIBRARIES.containsKey(name.getNamespaceUri()) || STANDARD.contains(shortName(name));
    }

    static String refusal(String name) {
        return "the function " + name + "() is not allowed: a subscription can read nothing but its message";
    }

    /** Refuses a call of, or a reference to, a function that is neither allowed nor declared. It does not look at operands. */
    static void check(Expression expression, Set<StructuredQName> declared) throws XPathException {
        StructuredQName name = target(expression);
        if (name != null && !allows(name) && !declared.contains(name) && !ADDED_BY_SAXON.contains(name)) {
            throw new XPathException(refusal(shortName(name))).withLocation(expression.getLocation());
        }
    }

    private static @Nullable StructuredQName target(Expression expression) {
        // Saxon compiles a reference that needs the context, such as name#0, to a lookup of that constant name.
        if (nameOf(expression).equals("function-lookup")
                && ((FunctionCall) expression).getArg(0) instanceof Literal literal
                && literal.getGroundedValue() instanceof QNameValue name) {
            return name.getStructuredQName();
        } else if (expression instanceof FunctionCall call) {
            return unlessAnonymous(call.getFunctionName());
        }
        return expression instanceof Literal literal && literal.getGroundedValue() instanceof FunctionItem function
                ? unlessAnonymous(function.getFunctionName())
                : null;
    }

    private static @Nullable StructuredQName unlessAnonymous(@Nullable StructuredQName name) {
        return name == null || name.hasURI(NamespaceUri.ANONYMOUS) ? null : name;
    }

    /** Returns the short name of the built-in function that an expression calls, or {@code ""}. */
    public static String nameOf(Expression expression) {
        return expression instanceof SystemFunctionCall call ? shortName(call.getFunctionName()) : "";
    }

    /** Returns a name such as {@code count} or {@code map:put}, whichever prefix was written. */
    static String shortName(StructuredQName name) {
        String prefix = name.hasURI(NamespaceUri.FN) ? "" : PURE_LIBRARIES.get(name.getNamespaceUri());
        return prefix == null ? name.getEQName() : prefix + name.getLocalPart();
    }
}
