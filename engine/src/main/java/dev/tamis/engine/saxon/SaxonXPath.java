package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Opaque;
import dev.tamis.engine.condition.WholeMessage;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.read.ReadLimits;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Function;

/** All of XPath 3.1, by Saxon. Thread-safe. */
public final class SaxonXPath {
    private final ConditionLimits limits;
    private final Sandboxes sandboxes;

    /** An evaluator holds its key, so an entry lasts for as long as some subscription does. */
    private final Map<Definition, WeakReference<SaxonEvaluator<?>>> inUse =
            Collections.synchronizedMap(new WeakHashMap<>());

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
        SaxonEvaluator<?> truth = shared(definition, sandbox -> {
            XPathCompiler compiler = compiler(sandbox, definition);
            Query query = compiler.compile();
            return new Truth(definition, compiler.variables(), compiler.prefilter(), sandbox, query);
        });
        return new Plan(truth.prefilter(), truth);
    }

    /** Compiles a definition unless an equal one is in use. */
    SaxonEvaluator<?> shared(Definition definition, Function<Sandbox, SaxonEvaluator<?>> compiler) {
        WeakReference<SaxonEvaluator<?>> known = inUse.get(definition);
        SaxonEvaluator<?> evaluator = known == null ? null : known.get();
        if (evaluator == null) {
            evaluator = compiler.apply(sandboxes.current());
            inUse.remove(definition);
            inUse.put(definition, new WeakReference<>(evaluator));
        }
        return evaluator;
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
        Truth(Definition definition, Set<String> variables, Condition prefilter, Sandbox sandbox, Query query) {
            super(Query.class, definition, variables, prefilter, sandbox, query);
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
