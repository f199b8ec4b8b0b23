package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Opaque;
import dev.tamis.engine.condition.WholeMessage;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.read.ReadLimits;
import java.util.Set;

/** All of XPath 3.1, by Saxon. Thread-safe. */
public final class SaxonXPath {
    private final ConditionLimits limits;
    private final Sandboxes sandboxes;

    public SaxonXPath(ConditionLimits limits, ReadLimits messages) {
        this.limits = limits;
        this.sandboxes = new Sandboxes(messages, Sandboxes.NAME_BYTES);
    }

    /**
     * An expression in two halves.
     *
     * @param prefilter holds at the document node of every message that the evaluator accepts
     */
    public record Plan(Condition prefilter, Opaque evaluator) {}

    /**
     * Compiles an expression.
     *
     * @throws InvalidCondition if it is no XPath, reaches outside the message, or passes a limit
     */
    public Plan plan(Definition definition) {
        Sandbox sandbox = sandboxes.current();
        XPathCompiler compiler = compiler(sandbox, definition);
        Query query = compiler.compile();
        return new Plan(compiler.prefilter(), new Truth(definition, compiler.variables(), sandbox, query));
    }

    ConditionLimits limits() {
        return limits;
    }

    Sandboxes sandboxes() {
        return sandboxes;
    }

    private XPathCompiler compiler(Sandbox sandbox, Definition definition) {
        return new XPathCompiler(sandbox, definition, limits, name -> true);
    }

    private final class Truth extends SaxonEvaluator<Query> {
        Truth(Definition definition, Set<String> variables, Sandbox sandbox, Query query) {
            super(Query.class, definition, variables, sandbox, query);
        }

        @Override
        Query compile(Sandbox sandbox, Definition written) {
            return compiler(sandbox, written).compile();
        }

        @Override
        public boolean holds(WholeMessage message) {
            MessageTree tree = message.as(sandboxes).reading(message.context());
            return compiledIn(tree.sandbox()).holds(tree, message.now(), limits.budget());
        }
    }
}
