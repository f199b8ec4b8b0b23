package dev.tamis.engine.explain;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.prefilter.Formula;
import dev.tamis.engine.value.XPathFunction;
import dev.tamis.engine.variables.Part;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes compiled paths and operands back in a language that subscribers know. */
final class Spelling {
    private Spelling() {}

    /** Spells a path from the document as XPath, by local names, and any other as a filter would. */
    static String of(Path path) {
        if (path.origin() == PathOrigin.DOCUMENT) {
            StringBuilder text = new StringBuilder();
            for (Step step : path.steps()) {
                text.append(step.axis() == Step.Axis.CHILD ? "/" : "//");
                text.append(
                        step.kind() == NodeKind.TEXT
                                ? "text()"
                                : TreeNode.label(step.kind(), Objects.requireNonNullElse(step.name(), "*")));
            }
            return text.isEmpty() ? "/" : Wording.test(text.toString());
        } else if (!path.steps().isEmpty() && path.steps().get(0).kind() == NodeKind.TOPIC) {
            return "topic "
                    + Wording.quoted(
                            Wording.value(String.valueOf(path.steps().get(0).name())));
        }
        return Wording.test(path.inFilter(name -> Wording.quoted(Wording.value(name)), TreeNode::inFilter));
    }

    /** Spells the paths in it from the message, and leaves out the zero that is added to ask for a single number. */
    static String of(Formula formula) {
        Operand operand = formula.operand();
        if (operand instanceof Operand.Call call
                && call.operation() == Operand.Operation.ADD
                && call.arguments().get(1).equals(new Operand.Decimal(BigDecimal.ZERO))) {
            operand = call.arguments().get(0);
        }
        if (operand != null) {
            return of(from(operand, formula.context()));
        }
        return of(formula.condition(), formula.context());
    }

    /** Takes a comparison, or the negation of one or of a test that any item or number passes. */
    private static String of(Condition condition, Path context) {
        if (condition instanceof Condition.Compared compared) {
            return compared.comparisons().stream()
                    .map(each -> of(from(compared.subject(), context))
                            + sign(each.relation())
                            + of(from(each.other(), context)))
                    .collect(Collectors.joining(" and "));
        }
        Condition failing = ((Condition.Not) condition).part();
        if (failing instanceof Condition.Some some) {
            boolean numbers = some.then() instanceof Condition.Passes passes && passes.test() != ValueTest.Holds.ITEM;
            return of(some.path().from(context)) + (numbers ? " has no number" : " has no item");
        } else if (failing instanceof Condition.Computed computed) {
            return of(from(computed.operand(), context)) + " has no number";
        }
        return failing instanceof Condition.Compared ? "not " + of(failing, context) : of(context) + " is no number";
    }

    private static Operand from(Operand operand, Path context) {
        if (operand instanceof Operand.Values values) {
            return new Operand.Values(values.path().from(context));
        } else if (operand instanceof Operand.Nodes nodes) {
            return from(nodes.values(), context);
        } else if (operand instanceof Operand.Count count) {
            return new Operand.Count(count.path().from(context));
        } else if (operand instanceof Operand.Each each) {
            // Its predicates are left out.
            List<Step> steps = each.fetches().stream()
                    .flatMap(fetch -> Stream.ofNullable(fetch.step()))
                    .toList();
            Path nodes = new Path(each.origin(), steps).from(context);
            return each.atNode() instanceof Operand.Text ? new Operand.Values(nodes) : from(each.atNode(), nodes);
        }
        return operand instanceof Operand.Call call
                ? new Operand.Call(
                        call.operation(),
                        call.arguments().stream()
                                .map(each -> from(each, context))
                                .toList())
                : operand;
    }

    private static String sign(Relation relation) {
        return switch (relation) {
            case LESS -> " < ";
            case AT_MOST -> " <= ";
            case EQUAL -> " = ";
            case AT_LEAST -> " >= ";
            case GREATER -> " > ";
        };
    }

    static String of(Operand operand) {
        if (operand instanceof Operand.Values values) {
            return of(values.path());
        } else if (operand instanceof Operand.Count count) {
            return "count(" + of(count.path()) + ")";
        } else if (operand instanceof Operand.Text text) {
            return Wording.quoted(Wording.value(text.text()));
        } else if (operand instanceof Operand.Decimal decimal) {
            return Wording.value(decimal.number().toString());
        } else if (operand instanceof Operand.Variable variable) {
            return Wording.value(Part.spelling(variable.name()));
        } else if (operand instanceof Operand.FixedArea) {
            return "an area";
        } else if (operand instanceof Operand.Constants constants) {
            return "(" + VariableNotes.listed(constants.values()) + ")";
        } else if (!(operand instanceof Operand.Call call)) {
            return "a time";
        } else if (call.operation() == Operand.Operation.XPATH) {
            List<String> arguments =
                    call.arguments().stream().skip(1).map(Spelling::of).toList();
            return Wording.test(XPathFunction.calledBy(call).spelled(arguments));
        } else if (sign(call).isEmpty()) {
            String arguments = call.arguments().stream().map(Spelling::of).collect(Collectors.joining(", "));
            return Wording.test(call.operation().name().toLowerCase(Locale.ROOT) + "(" + arguments + ")");
        } else {
            return Wording.test(
                    call.arguments().stream().map(Spelling::bracketed).collect(Collectors.joining(sign(call))));
        }
    }

    private static String bracketed(Operand operand) {
        return operand instanceof Operand.Call call && !sign(call).isEmpty() ? "(" + of(operand) + ")" : of(operand);
    }

    private static String sign(Operand.Call call) {
        return switch (call.operation()) {
            case ADD -> " + ";
            case SUBTRACT -> " - ";
            case MULTIPLY -> " * ";
            case DIVIDE -> " / ";
            case REMAINDER -> " % ";
            case LOWER, UPPER, TEXT, PROSE, EPOCH, EPOCH_MS, LENGTH, ABS, DISTANCE, XPATH, INSIDE -> "";
        };
    }
}
