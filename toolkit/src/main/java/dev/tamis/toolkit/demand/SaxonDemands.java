package dev.tamis.toolkit.demand;

import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.language.Namespaces;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.saxon.Meter;
import dev.tamis.engine.saxon.Sandbox;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.lib.Feature;
import net.sf.saxon.s9api.Processor;
import net.sf.saxon.s9api.SaxonApiException;
import net.sf.saxon.s9api.UnprefixedElementMatchingPolicy;
import net.sf.saxon.s9api.XQueryCompiler;
import net.sf.saxon.trans.XPathException;

/**
 * Finds what an XPath expression or a query can see of a document. It compiles them anew, with types checked but
 * nothing optimised or metered, since that tree shows each place where a node is turned into its value.
 */
public final class SaxonDemands {
    private final ConditionLimits limits;
    private final Processor processor;

    public SaxonDemands(ConditionLimits limits, ReadLimits documents) {
        this.limits = limits;
        Sandbox sandbox = new Sandbox(documents);
        sandbox.setConfigurationProperty(Feature.OPTIMIZATION_LEVEL, "0");
        processor = new Processor(sandbox);
    }

    /**
     * Adds the demands of a definition that is known to be valid.
     *
     * @param ofResult how much is used of the nodes in its value
     * @throws Unprovable if it may see anything
     */
    public void add(Definition definition, PathDemand document, PathDemand.Use ofResult) {
        Expression tree;
        try {
            tree = Meter.run(limits.budget(), () -> compile(definition));
        } catch (XPathException | EvaluationFailure e) {
            throw new Unprovable("its paths cannot be worked out (" + e.getMessage() + ")");
        }
        new NodeFlow(document, definition.text().length()).use(tree, Set.of(document), ofResult);
    }

    private Expression compile(Definition definition) throws XPathException {
        Namespaces namespaces = new Namespaces(definition.namespaces());
        Map<String, String> prefixes = new HashMap<>();
        namespaces
                .prefixes()
                .filter(prefix -> !prefix.equals("xml"))
                .forEach(prefix -> prefixes.put(prefix, namespaces.uri(prefix)));
        String ofElements = namespaces.ofElements();
        prefixes.put("", ofElements == null ? "" : ofElements);
        UnprefixedElementMatchingPolicy policy = ofElements == null
                ? UnprefixedElementMatchingPolicy.ANY_NAMESPACE
                : UnprefixedElementMatchingPolicy.DEFAULT_NAMESPACE;
        try {
            if (definition.language() == Language.XPATH) {
                net.sf.saxon.s9api.XPathCompiler compiler = processor.newXPathCompiler();
                compiler.setBackwardsCompatible(definition.xpath1());
                compiler.setAllowUndeclaredVariables(true);
                compiler.setWarningHandler(warning -> {});
                compiler.setUnprefixedElementMatchingPolicy(policy);
                prefixes.forEach(compiler::declareNamespace);
                return compiler.compile(definition.text())
                        .getUnderlyingExpression()
                        .getInternalExpression();
            }
            XQueryCompiler compiler = processor.newXQueryCompiler();
            compiler.setUnprefixedElementMatchingPolicy(policy);
            prefixes.forEach(compiler::declareNamespace);
            return compiler.compile(definition.text())
                    .getUnderlyingCompiledQuery()
                    .getExpression();
        } catch (SaxonApiException e) {
            throw new XPathException(e.getMessage());
        }
    }
}
