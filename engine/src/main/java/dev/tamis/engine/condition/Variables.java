package dev.tamis.engine.condition;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Finds the subscriber's variables that a condition reads. */
public final class Variables {
    private Variables() {}

    /** Returns their names, in order of appearance. */
    public static Set<String> in(Condition condition) {
        Set<String> names = new LinkedHashSet<>();
        any(condition, name -> {
            names.add(name);
            return false;
        });
        return names;
    }

    public static boolean occurIn(Condition condition) {
        return any(condition, name -> true);
    }

    public static boolean occurIn(Operand operand) {
        return any(operand, name -> true);
    }

    private static boolean any(Condition condition, Predicate<String> wanted) {
        if (condition instanceof Condition.Passes passes) {
            return any(passes.test(), wanted);
        } else if (condition instanceof Condition.Computed computed) {
            return any(computed.operand(), wanted) || any(computed.test(), wanted);
        } else if (condition instanceof Condition.Compared compared) {
            List<Comparison> comparisons = compared.comparisons();
            boolean found = any(compared.subject(), wanted);
            for (int i = 0; i < comparisons.size() && !found; i++) {
                found = any(comparisons.get(i).other(), wanted);
            }
            return found;
        } else if (condition instanceof Condition.Delegated delegated) {
            return delegated.evaluator().variables().stream().anyMatch(wanted);
        }
        return condition instanceof Condition.Assigned assigned
                ? wanted.test(assigned.variable())
                : condition.children().stream().anyMatch(part -> any(part, wanted));
    }

    private static boolean any(ValueTest test, Predicate<String> wanted) {
        return test instanceof ValueTest.Given given && wanted.test(given.variable());
    }

    private static boolean any(Operand operand, Predicate<String> wanted) {
        if (operand instanceof Operand.Each each) {
            return each.fetches().stream().anyMatch(fetch -> any(fetch.filter(), wanted)) || any(each.atNode(), wanted);
        } else if (operand instanceof Operand.Call call) {
            for (int i = 0; i < call.arguments().size(); i++) {
                if (any(call.arguments().get(i), wanted)) {
                    return true;
                }
            }
        }
        return operand instanceof Operand.Variable variable && wanted.test(variable.name());
    }
}
