package dev.tamis.engine.explain;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.value.XPathFunction;
import dev.tamis.engine.variables.Part;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;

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
