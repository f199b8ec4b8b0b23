package dev.tamis.engine.context;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Variables;
import dev.tamis.engine.prefilter.Prefilter;
import dev.tamis.engine.prefilter.Prefilters;
import dev.tamis.engine.program.Programs;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One of the parts of a condition that must all hold. Subscriptions share equal ones. */
final class ContextClause {
    final Condition condition;
    final boolean readsContext;
    final boolean hasOffsets;
    final boolean isGate;
    final int[] program;
    final @Nullable Shortcut shortcut;

    int holders;

    ContextClause(Condition condition, Programs programs, Shortcuts shortcuts) {
        this.condition = condition;
        Set<String> variables = Variables.in(condition);
        readsContext = !variables.isEmpty();
        hasOffsets = variables.stream().anyMatch(name -> Offsets.placeOf(name) >= 0);
        isGate = ContextGates.isGate(condition);
        program = programs.write(readsContext ? new Prefilter.Residual(condition) : Prefilters.of(condition));
        shortcut = readsContext ? shortcuts.hold(condition) : null;
    }
}
