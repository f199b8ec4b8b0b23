package dev.tamis.engine.explain;

import dev.tamis.engine.condition.Comparison;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.value.Comparands;
import dev.tamis.engine.value.Now;
import dev.tamis.engine.value.Operations;
import dev.tamis.engine.value.Value;
import dev.tamis.engine.value.ValueTests;
import dev.tamis.engine.variables.Context;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Evaluates any part of a compiled filter at any node of the {@link Tree}, with the matcher's own tests of values. */
final class FilterEvaluator {
    private static final int CHARACTERS_FOR_EACH_UNIT = 8;

    private final Tree tree;
    private final Now now;
    private final Context variables;
    private final int numberLength;
    private final Effort effort;

    FilterEvaluator(Tree tree, Now now, Context variables, int numberLength, Effort effort) {
        this.tree = tree;
        this.now = now;
        this.variables = variables;
        this.numberLength = numberLength;
        this.effort = effort;
    }

    boolean holds(Condition condition, TreeNode node) {
        effort.spend(1);
        if (condition instanceof Condition.Constant) {
            return condition == Condition.Constant.TRUE;
        } else if (condition instanceof Condition.And and) {
            return and.parts().stream().allMatch(part -> holds(part, node));
        } else if (condition instanceof Condition.Or or) {
            return or.parts().stream().anyMatch(part -> holds(part, node));
        } else if (condition instanceof Condition.Not not) {
            return !holds(not.part(), node);
        } else if (condition instanceof Condition.Some some) {
            return reach(some.path(), node).stream().anyMatch(reached -> holds(some.then(), reached));
        } else if (condition instanceof Condition.Passes passes) {
            return passes(passes.test(), node);
        } else if (condition instanceof Condition.Computed computed) {
            return values(computed.operand(), node).stream()
                    .anyMatch(value -> ValueTests.passes(computed.test(), value, now, variables));
        } else if (condition instanceof Condition.Compared compared) {
            List<Value> subjects = new ArrayList<>(values(compared.subject(), node));
            for (Comparison comparison : compared.comparisons()) {
                Comparands.keepMeeting(
                        subjects, comparison.relation(), comparison.reading(), values(comparison.other(), node));
            }
            return !subjects.isEmpty();
        } else if (condition instanceof Condition.Assigned assigned) {
            return variables.get(assigned.variable()).isAssigned();
        }
        throw new IllegalArgumentException("no filter compiles to " + condition);
    }

    TreeNode start(Path path, TreeNode context) {
        return switch (path.origin()) {
            case HERE -> context;
            case BODY, EVENT -> tree.body();
            case ENVELOPE -> tree.envelope;
            case DOCUMENT -> tree.document;
            case PREVIOUS -> tree.previousDocument.children.get(0);
            case PREVIOUS_ENVELOPE -> tree.previousEnvelope;
        };
    }

    List<TreeNode> reach(Path path, TreeNode context) {
        if (path.isOfPrevious() && !tree.hasPrevious()) {
            return List.of();
        }
        List<TreeNode> nodes = List.of(start(path, context));
        for (Step step : path.steps()) {
            nodes = step(nodes, step);
        }
        return nodes;
    }

    /** An array is reached along with its items. */
    List<TreeNode> step(List<TreeNode> parents, Step step) {
        List<TreeNode> reached = new ArrayList<>();
        for (TreeNode parent : parents) {
            effort.spend(1 + parent.members().size());
            tree.step(parent, step, reached);
        }
        return reached;
    }

    /** Takes a node that has a value, or an object, which gives its JSON. */
    Value value(TreeNode node) {
        String text = node.text.get();
        effort.spend(1 + text.length() / CHARACTERS_FOR_EACH_UNIT);
        if (node.kind == NodeKind.HEADER || node.type != Seen.Type.TEXT) {
            return Value.of(text, numberLength);
        }
        return tree.isXml(node) ? Value.ofXml(text, numberLength) : Value.ofJsonString(text, numberLength);
    }

    List<Value> values(Operand operand, TreeNode context) {
        if (operand instanceof Operand.Values values) {
            return reach(values.path(), context).stream()
                    .filter(TreeNode::hasValue)
                    .map(this::value)
                    .toList();
        } else if (operand instanceof Operand.Nodes nodes) {
            return Operations.nodes(values(nodes.values(), context), nodes.tree());
        } else if (operand instanceof Operand.Count count) {
            return List.of(Value.of(BigDecimal.valueOf(reach(count.path(), context).stream()
                    .filter(TreeNode::isItem)
                    .count())));
        } else if (operand instanceof Operand.Call call) {
            List<List<Value>> arguments = new ArrayList<>();
            for (Operand each : call.arguments()) {
                arguments.add(
                        call.operation().takesAreasAt(arguments.size()) ? areas(each, context) : values(each, context));
            }
            return Operations.applyToAll(call.operation(), arguments);
        }
        List<Value> values = Operations.literal(operand, now, variables, numberLength);
        effort.spend(values.size());
        return values;
    }

    /** Returns what the last argument of {@code inside} gives, where an object counts as its text. */
    List<Value> areas(Operand operand, TreeNode context) {
        if (operand instanceof Operand.Values values) {
            return reach(values.path(), context).stream()
                    .filter(TreeNode::isItem)
                    .map(this::value)
                    .toList();
        }
        return operand instanceof Operand.Variable variable
                ? Operations.areas(variable, variables)
                : values(operand, context);
    }

    /** Returns the nodes that {@code CONTAINS} searches: this one, or the values within an object. */
    static List<TreeNode> searched(TreeNode node) {
        return (node.type == Seen.Type.OBJECT ? node.descendants() : List.of(node))
                .stream().filter(TreeNode::hasValue).toList();
    }

    private boolean passes(ValueTest test, TreeNode node) {
        if (test instanceof ValueTest.Holds holds) {
            return switch (holds) {
                case ITEM -> node.isItem();
                case VALUE -> node.hasValue();
                case WORDS -> !searched(node).isEmpty();
            };
        } else if (test instanceof ValueTest.Given given) {
            return given.testsIn(variables).stream().anyMatch(made -> passes(made, node));
        } else if (test instanceof ValueTest.Phrase) {
            return searched(node).stream().anyMatch(within -> ValueTests.passes(test, words(within), now));
        }
        return node.hasValue() && ValueTests.passes(test, value(node), now);
    }

    /** Returns a value as {@code CONTAINS} reads it. */
    Value words(TreeNode node) {
        String text = Objects.requireNonNullElse(node.spacedText, node.text).get();
        effort.spend(1 + text.length() / CHARACTERS_FOR_EACH_UNIT);
        return Value.ofXml(text, numberLength);
    }
}
