package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Result;
import dev.tamis.engine.condition.Transform;
import dev.tamis.engine.condition.WholeMessage;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All of XQuery 3.1, by Saxon. Thread-safe. */
public final class SaxonXQuery {
    private final SaxonXPath xpath;
    private final ConditionLimits limits;
    private final Sandboxes sandboxes;

    /** Shares the limits, the sandboxes and so each message's tree with XPath. */
    public SaxonXQuery(SaxonXPath xpath) {
        this.xpath = xpath;
        this.limits = xpath.limits();
        this.sandboxes = xpath.sandboxes();
    }

    /**
     * A query in two halves.
     *
     * @param prefilter holds at the document node of every message from which the transform makes a result
     */
    public record Plan(Condition prefilter, Transform transform) {}

    /**
     * Compiles a query whose lines end in line feeds.
     *
     * @throws InvalidCondition if it is no XQuery, reaches outside the message, or passes a limit
     */
    public Plan plan(Definition definition) {
        SaxonEvaluator<?> items = xpath.shared(definition, sandbox -> {
            XQueryCompiler compiler = new XQueryCompiler(sandbox, definition, limits);
            XQuery query = compiler.compile();
            return new Items(definition, compiler.variables(), compiler.prefilter(), sandbox, query);
        });
        return new Plan(items.prefilter(), (Transform) items);
    }

    private final class Items extends SaxonEvaluator<XQuery> implements Transform {
        Items(Definition definition, Set<String> variables, Condition prefilter, Sandbox sandbox, XQuery query) {
            super(XQuery.class, definition, variables, prefilter, sandbox, query);
        }

        @Override
        XQuery compile(Sandbox sandbox, Definition written) {
            return new XQueryCompiler(sandbox, written, limits).compile();
        }

        @Override
        public @Nullable Result apply(WholeMessage message) {
            MessageTree tree = message.as(sandboxes).reading(message.context());
            return compiledIn(tree.sandbox()).run(tree, message.now(), limits.budget());
        }
    }
}
