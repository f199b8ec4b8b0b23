package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.ConditionLimits.Budget;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Namespaces;
import dev.tamis.engine.language.Substitution;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.elab.PullEvaluator;
import net.sf.saxon.expr.instruct.Executable;
import net.sf.saxon.expr.instruct.SlotManager;
import net.sf.saxon.expr.parser.ContextItemStaticInfo;
import net.sf.saxon.expr.parser.ExpressionTool;
import net.sf.saxon.expr.parser.ExpressionVisitor;
import net.sf.saxon.expr.parser.LoopLifter;
import net.sf.saxon.expr.parser.Optionality;
import net.sf.saxon.expr.parser.RetainedStaticContext;
import net.sf.saxon.functions.FunctionLibraryList;
import net.sf.saxon.om.NamespaceUri;
import net.sf.saxon.om.StructuredQName;
import net.sf.saxon.s9api.HostLanguage;
import net.sf.saxon.s9api.UnprefixedElementMatchingPolicy;
import net.sf.saxon.sxpath.IndependentContext;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.type.AnyItemType;
import org.jspecify.annotations.Nullable;

/** Takes one expression through Saxon's compiler, with the sandbox's own passes before and after. */
final class XPathCompiler {
    /** Compiling gets this fraction of an evaluation's steps, each of which takes far longer here. */
    private static final int SHARE_OF_STEPS = 10;

    private final Sandbox sandbox;
    private final Definition definition;
    private final ConditionLimits limits;
    private final Predicate<String> isInContext;
    private final Set<String> variables = new LinkedHashSet<>();
    private Condition prefilter = Condition.Constant.TRUE;
    private @Nullable Expression compiled;

    /** Takes which of the variables that the expression leaves unbound may be read from the context. */
    XPathCompiler(Sandbox sandbox, Definition definition, ConditionLimits limits, Predicate<String> isInContext) {
        this.isInContext = isInContext;
        this.sandbox = sandbox;
        this.definition = definition;
        this.limits = limits;
    }

    Query compile() {
        return metered(sandbox, definition, limits, this::run);
    }

    /** Runs a compiler within its budget, and turns whatever stops it into a refusal. */
    static <T> T metered(Sandbox sandbox, Definition definition, ConditionLimits limits, Meter.Work<T> compiler) {
        Budget budget = limits.budget();
        Budget share = new Budget(budget.steps() / SHARE_OF_STEPS, budget.bytes(), budget.time());
        sandbox.learnLongNames(definition.text());
        try {
            return NamespaceTable.compiling(definition, () -> Meter.run(share, compiler));
        } catch (XPathException e) {
            throw refusal(definition, StrictParser.offsetOf(e), Errors.describe(e));
        } catch (EvaluationFailure e) {
            throw refusal(definition, 0, "compiling it went " + e.getMessage());
        }
    }

    /** Returns what the compiled expression needs of a message. */
    Condition prefilter() {
        return prefilter;
    }

    /** Returns the names that the compiled expression reads from the context. */
    Set<String> variables() {
        return variables;
    }

    /** Returns an evaluator of the compiled expression's items, where the query gives only its truth. */
    PullEvaluator items() {
        return Objects.requireNonNull(compiled).makeElaborator().elaborateForPull();
    }

    private static InvalidCondition refusal(Definition definition, int offset, String reason) {
        return new InvalidCondition(definition.language(), definition.text(), offset, reason);
    }

    private Query run() throws XPathException {
        IndependentContext context = staticContext();
        Expression tree = new StrictParser(context, limits).parse(definition.text());
        prefilter = new SaxonPrefilter(definition).of(tree);

        Metering metering = new Metering();
        tree = optimize(metering.beforeCompiling(RootedUnions.simplify(tree)), context);
        SlotManager slots = sandbox.makeSlotManager();
        ExpressionTool.allocateSlots(tree, 0, slots);
        tree = metering.afterCompiling(tree);
        compiled = tree;

        Executable executable = new Executable(sandbox);
        executable.setTopLevelPackage(context.getPackageData());
        executable.setHostLanguage(HostLanguage.XPATH);
        executable.setFunctionLibrary((FunctionLibraryList) context.getFunctionLibrary());
        return new Query(executable, slots, tree, tree.makeElaborator().elaborateForBoolean());
    }

    private Expression optimize(Expression parsed, IndependentContext context) throws XPathException {
        RetainedStaticContext retained = context.makeRetainedStaticContext();
        ExpressionVisitor visitor = ExpressionVisitor.make(context);
        ContextItemStaticInfo focus = sandbox.makeContextItemStaticInfo(AnyItemType.INSTANCE, Optionality.OPTIONAL);
        ExpressionTool.setDeepRetainedStaticContext(parsed, retained);
        Expression tree = asRoot(parsed.simplify(), retained);
        tree = asRoot(tree.typeCheck(visitor, focus), retained);
        tree = asRoot(tree.optimize(visitor, focus), retained);
        return asRoot(LoopLifter.process(tree, visitor, focus), retained);
    }

    private static Expression asRoot(Expression tree, RetainedStaticContext retained) {
        tree.setRetainedStaticContext(retained);
        tree.setParentExpression(null);
        return tree;
    }

    private IndependentContext staticContext() {
        Substitution params = new Substitution(definition, limits);
        IndependentContext context = new IndependentContext(sandbox) {
            @Override
            public Expression bindVariable(StructuredQName name) throws XPathException {
                String variable = ContextVariable.nameOf(name);
                Expression parameter = ContextVariable.parameter(variable, params);
                if (parameter != null) {
                    return parameter;
                } else if (!isInContext.test(variable)) {
                    throw new XPathException("$" + variable + " is not defined, and there is no context here");
                }
                XPathCompiler.this.variables.add(variable);
                return new ContextVariable(variable);
            }
        };
        context.setBackwardsCompatibilityMode(definition.xpath1());
        context.setWarningHandler((message, code, location) -> {});
        context.clearAllNamespaces();
        Namespaces namespaces = new Namespaces(definition.namespaces());
        namespaces
                .prefixes()
                .forEach(prefix -> context.declareNamespace(prefix, NamespaceUri.of(namespaces.uri(prefix))));
        if (namespaces.ofElements() == null) {
            context.setUnprefixedElementMatchingPolicy(UnprefixedElementMatchingPolicy.ANY_NAMESPACE);
        } else {
            context.setDefaultElementNamespace(NamespaceUri.of(namespaces.ofElements()));
        }
        return context;
    }
}
