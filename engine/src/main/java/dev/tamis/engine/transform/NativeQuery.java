package dev.tamis.engine.transform;

import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.condition.Fetch;
import dev.tamis.engine.condition.Result;
import dev.tamis.engine.condition.TapeTransform;
import dev.tamis.engine.condition.Transform;
import dev.tamis.engine.condition.Variables;
import dev.tamis.engine.condition.WholeMessage;
import dev.tamis.engine.language.ConditionLimits.Budget;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Spending;
import dev.tamis.engine.table.Copies;
import dev.tamis.engine.table.Footprint;
import dev.tamis.engine.table.Weighed;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An XQuery that runs on the tape. Where the standard wants an error, it asks Saxon, which words it. Thread-safe. */
public final class NativeQuery implements TapeTransform, Weighed {
    private final Definition definition;
    private final Template template;
    private final List<Fetch> fetches;
    private final Set<String> variables;
    private final Budget budget;
    private final Transform saxon;

    public NativeQuery(Definition definition, Template template, List<Fetch> fetches, Budget budget, Transform saxon) {
        this.definition = definition;
        this.template = template;
        this.fetches = List.copyOf(fetches);
        this.variables = Copies.set(fetches.stream()
                .flatMap(fetch -> Variables.in(fetch.filter()).stream())
                .toList());
        this.budget = budget;
        this.saxon = saxon;
    }

    @Override
    public List<Fetch> fetches() {
        return fetches;
    }

    @Override
    public boolean onlyBuilds() {
        return true;
    }

    @Override
    public Set<String> variables() {
        return variables;
    }

    @Override
    public @Nullable Result apply(WholeMessage message, Nodes nodes) {
        try {
            List<String> items = new Construction(nodes, new Spending(budget)).items(template);
            return items.isEmpty() ? null : new Result.Items(items);
        } catch (Construction.NeedsSaxon e) {
            return apply(message);
        } catch (StackOverflowError e) {
            throw EvaluationFailure.outOfStack();
        } catch (OutOfMemoryError e) {
            throw EvaluationFailure.outOfHeap();
        }
    }

    @Override
    public @Nullable Result apply(WholeMessage message) {
        return saxon.apply(message);
    }

    @Override
    public long heapBytes() {
        return Footprint.of(List.of(definition, template, fetches));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NativeQuery that && definition.equals(that.definition);
    }

    @Override
    public int hashCode() {
        return definition.hashCode();
    }

    @Override
    public String toString() {
        return "Native[" + definition.text() + "]";
    }
}
