package dev.tamis.engine.context;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Variables;
import dev.tamis.engine.context.ContextEntry.Subject;
import dev.tamis.engine.program.Programs;
import dev.tamis.engine.table.Footprint;
import dev.tamis.engine.terms.Vocabulary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Cuts conditions into clauses, and shares the equal ones. Only the engine's writer uses it. */
final class Clauses {
    private static final ContextClause[] NONE = {};
    private static final double[] NO_OFFSETS = {};

    private static final int CLAUSE_BYTES = 200;

    /** A place in an entry's clauses and offsets. */
    private static final int HOLD_BYTES = 4 + Double.BYTES * Offsets.FOR_EACH_CLAUSE;

    private final Programs programs;
    private final Shortcuts shortcuts;
    private final Map<Condition, ContextClause> shared = new HashMap<>();
    private long bytes;

    /** Subscriptions tend to come in runs of one shape, which can then share the array as well. */
    private ContextClause[] latest = NONE;

    Clauses(Vocabulary vocabulary, Programs programs) {
        this.programs = programs;
        shortcuts = new Shortcuts(vocabulary);
    }

    /** Holds the clauses, in the order to test them. */
    Subject hold(Condition condition, ContextOwner subscriber) {
        List<Condition> parts =
                new ArrayList<>(condition instanceof Condition.And and ? and.parts() : List.of(condition));
        // Stable, so a scope is still tested before anything that can raise an error, and a transform last of all.
        parts.sort(Comparator.comparingInt(Clauses::expense));
        ContextClause[] clauses = new ContextClause[parts.size()];
        double[] offsets = new double[Offsets.FOR_EACH_CLAUSE * clauses.length];
        boolean hasOffsets = false;
        for (int i = 0; i < clauses.length; i++) {
            Condition shape = Offsets.extract(parts.get(i), offsets, Offsets.FOR_EACH_CLAUSE * i);
            clauses[i] = shared.computeIfAbsent(shape, absent -> new ContextClause(shape, programs, shortcuts));
            bytes += clauses[i].holders++ == 0 ? bytesOf(clauses[i]) : 0;
            hasOffsets |= clauses[i].hasOffsets;
        }
        bytes += (long) HOLD_BYTES * clauses.length;
        latest = Arrays.equals(clauses, latest) ? latest : clauses;
        return new Subject(subscriber, latest, hasOffsets ? offsets : NO_OFFSETS);
    }

    long bytes() {
        return bytes;
    }

    void release(ContextClause[] clauses) {
        bytes -= (long) HOLD_BYTES * clauses.length;
        for (ContextClause clause : clauses) {
            if (--clause.holders == 0) {
                latest = NONE;
                shared.remove(clause.condition);
                bytes -= bytesOf(clause);
                programs.erase(clause.program);
                if (clause.shortcut != null) {
                    shortcuts.release(clause.shortcut);
                }
            }
        }
    }

    /** A clause without variables runs once for a message, however many subscriptions share it. */
    private static int expense(Condition clause) {
        return clause instanceof Condition.Delegated ? 2 : Variables.occurIn(clause) ? 1 : 0;
    }

    private static long bytesOf(ContextClause clause) {
        return CLAUSE_BYTES + Footprint.of(clause.condition);
    }
}
