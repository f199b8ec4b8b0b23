package dev.tamis.engine.explain;

import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.variables.Context;
import dev.tamis.engine.variables.Datum;
import dev.tamis.engine.variables.Params;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Says what the variables of a test held. */
final class VariableNotes {
    private static final int VARIABLES_SHOWN = 8;
    private static final int VALUES_SHOWN = 5;

    private VariableNotes() {}

    static DraftFinding add(DraftFinding trial, Set<String> names, Context context) {
        names.stream().limit(VARIABLES_SHOWN).forEach(name -> {
            Datum datum = context.get(name);
            String variable = Spelling.of(new Operand.Variable(name));
            trial.note(variable + " is " + describe(datum));
            if (!datum.isAssigned() && datum.items().isEmpty()) {
                trial.suspect(() ->
                        List.of(Cause.Kind.NO_VALUE.because(variable + " has no value in the subscriber's context.")));
            }
        });
        return trial;
    }

    static DraftFinding add(DraftFinding trial, Params params) {
        params.read().entrySet().stream()
                .limit(VARIABLES_SHOWN)
                .forEach(
                        parameter -> trial.note("the parameter " + Spelling.of(new Operand.Variable(parameter.getKey()))
                                + " is " + describe(parameter.getValue())));
        return trial;
    }

    private static String describe(Datum datum) {
        List<Object> values = datum.values();
        if (values.isEmpty()) {
            return !datum.items().isEmpty()
                    ? Wording.count(datum.items().size(), "object") + ", which only inside() and json() read"
                    : datum.isAssigned() ? "an empty list" : "not set";
        }
        return listed(values);
    }

    static String listed(List<Object> values) {
        String shown = values.stream()
                .limit(VALUES_SHOWN)
                .map(value -> value instanceof String text
                        ? Wording.quoted(Wording.value(text))
                        : Wording.value(value.toString()))
                .collect(Collectors.joining(", "));
        return values.size() > VALUES_SHOWN ? shown + " and " + (values.size() - VALUES_SHOWN) + " more" : shown;
    }
}
