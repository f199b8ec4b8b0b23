package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Namespaces;
import dev.tamis.engine.language.Substitution;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.instruct.Executable;
import net.sf.saxon.expr.instruct.GlobalContextRequirement;
import net.sf.saxon.expr.instruct.GlobalParam;
import net.sf.saxon.expr.instruct.GlobalVariable;
import net.sf.saxon.expr.instruct.UserFunction;
import net.sf.saxon.lib.NamespaceConstant;
import net.sf.saxon.om.NamespaceUri;
import net.sf.saxon.query.QueryModule;
import net.sf.saxon.query.StaticQueryContext;
import net.sf.saxon.query.XQueryExpression;
import net.sf.saxon.s9api.UnprefixedElementMatchingPolicy;
import net.sf.saxon.trans.XPathException;

/** Takes one query through Saxon's compiler, with the sandbox's own passes before and after. */
final class XQueryCompiler {
    private final Sandbox sandbox;
    private final Definition definition;
    private final ConditionLimits limits;
    private Set<String> variables = Set.of();
    private Condition prefilter = Condition.Constant.TRUE;

    XQueryCompiler(Sandbox sandbox, Definition definition, ConditionLimits limits) {
        this.sandbox = sandbox;
        this.definition = definition;
        this.limits = limits;
    }

    XQuery compile() {
        return XPathCompiler.metered(sandbox, definition, limits, this::run);
    }

    /** Returns what the compiled query needs of a message. */
    Condition prefilter() {
        return prefilter;
    }

    /** Returns the names that the compiled query reads from the context. */
    Set<String> variables() {
        return variables;
    }

    private XQuery run() throws XPathException {
        Set<String> own = new HashSet<>();
        ContextModule first = module(own);
        try {
            XQuery query = compile(first);
            if (!first.isMisbound()) {
                return query;
            }
        } catch (XPathException e) {
            if (!first.isMisbound()) {
                throw e;
            }
        }
        return compile(module(own));
    }

    private ContextModule module(Set<String> own) throws XPathException {
        return new ContextModule(staticContext(), own, new Substitution(definition, limits));
    }

    private XQuery compile(ContextModule module) throws XPathException {
        Metering metering = new Metering();
        variables = module.read();
        XQueryExpression query =
                new StrictQueryParser(module, limits, metering).parse(definition.text(), body -> derive(body, module));
        Executable executable = query.getExecutable();
        List<UserFunction> functions = new ArrayList<>();
        module.getGlobalFunctionLibrary().processAllFunctions(declared -> functions.add(declared.getUserFunction()));
        for (UserFunction function : functions) {
            function.setBody(metering.whole(function.getBody()));
        }
        List<GlobalVariable> externals = new ArrayList<>();
        for (GlobalVariable variable : module.getModuleVariables()) {
            if (variable instanceof GlobalParam) {
                externals.add(variable);
            }
            if (variable.getBody() != null) {
                variable.setBody(metering.whole(variable.getBody()));
            }
        }
        GlobalContextRequirement focus = executable.getGlobalContextRequirement();
        if (focus != null && focus.getDefaultValue() != null) {
            focus.setDefaultValue(metering.whole(focus.getDefaultValue()));
        }
        Expression body = metering.afterCompiling(query.getExpression());
        return new XQuery(
                executable,
                query.getStackFrameMap(),
                body.makeElaborator().elaborateForPull(),
                externals,
                externals.isEmpty() ? Map.of() : definition.params().read());
    }

    /** A prolog can put another item in the message's place, or make different texts equal. */
    private void derive(Expression body, QueryModule module) {
        GlobalContextRequirement focus = module.getExecutable().getGlobalContextRequirement();
        boolean isPlain = (focus == null || focus.getDefaultValue() == null)
                && NamespaceConstant.CODEPOINT_COLLATION_URI.equals(module.getDefaultCollationName());
        prefilter = isPlain ? new SaxonPrefilter(definition).ofQuery(body) : Condition.Constant.TRUE;
    }

    private StaticQueryContext staticContext() throws XPathException {
        StaticQueryContext context = new StaticQueryContext(sandbox, false);
        context.setLanguageVersion(31);
        context.setErrorReporter(error -> {});
        context.setModuleURIResolver((module, base, locations) -> {
            throw new XPathException("a subscription can read nothing but its message");
        });
        Namespaces namespaces = new Namespaces(definition.namespaces());
        try {
            namespaces.bound().keySet().stream()
                    .filter(prefix -> !prefix.isEmpty() && namespaces.uri(prefix) == null)
                    .forEach(prefix -> context.declareNamespace(prefix, NamespaceUri.NULL));
            namespaces
                    .prefixes()
                    .forEach(prefix -> context.declareNamespace(prefix, NamespaceUri.of(namespaces.uri(prefix))));
        } catch (IllegalArgumentException e) {
            throw new XPathException("'namespaces' binds the prefix xml or its URI to something else");
        }
        if (namespaces.ofElements() == null) {
            context.setUnprefixedElementMatchingPolicy(UnprefixedElementMatchingPolicy.ANY_NAMESPACE);
        } else {
            context.setDefaultElementNamespace(NamespaceUri.of(namespaces.ofElements()));
        }
        return context;
    }
}
