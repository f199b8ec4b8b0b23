package dev.tamis.engine.explain;

import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.saxon.Probe;
import dev.tamis.engine.value.Value;
import java.util.List;
import java.util.Optional;

/** Asks Saxon about pieces of one expression, at the explanation's expense, and finds its nodes in the {@link Tree}. */
final class Evaluations {
    private static final int UNITS_TO_EVALUATE = 400;

    private final Probe probe;
    private final Tree tree;
    private final Effort effort;

    Evaluations(Probe probe, Tree tree, Effort effort) {
        this.probe = probe;
        this.tree = tree;
        this.effort = effort;
    }

    Probe.Focus document() {
        return probe.document();
    }

    /** Returns a trial with that text, whose verdict is the expression's effective boolean value. */
    DraftFinding trial(String text, String expression, Probe.Focus focus) {
        effort.spend(UNITS_TO_EVALUATE);
        try {
            return new DraftFinding(text, TestVerdict.of(probe.holds(expression, focus)));
        } catch (EvaluationFailure failure) {
            DraftFinding trial = new DraftFinding(text, TestVerdict.ERROR);
            trial.note(String.valueOf(failure.getMessage()));
            return trial;
        } catch (InvalidCondition invalid) {
            return unknown(text);
        }
    }

    static DraftFinding unknown(String text) {
        DraftFinding trial = new DraftFinding(text, TestVerdict.UNKNOWN);
        trial.note("this cannot be evaluated apart from the rest");
        return trial;
    }

    /** Returns no items if there is an error, which the trial of the enclosing test reports. */
    Probe.Items items(String expression, Probe.Focus focus) {
        return itemsIfAny(expression, focus).orElseGet(() -> new Probe.Items(List.of(), 0));
    }

    Optional<Probe.Items> itemsIfAny(String expression, Probe.Focus focus) {
        effort.spend(UNITS_TO_EVALUATE);
        try {
            Probe.Items items = probe.items(expression, focus);
            effort.spend(items.count());
            return Optional.of(items);
        } catch (EvaluationFailure | InvalidCondition e) {
            return Optional.empty();
        }
    }

    Value value(Probe.Found item) {
        String text = item.text();
        effort.spend(100 + text.length() / 2);
        return Value.ofXml(text, ReadLimits.DEFAULT.numberLength());
    }

    static Seen.Type type(Probe.Found item) {
        return item.isNumber() ? Seen.Type.NUMBER : item.isBoolean() ? Seen.Type.BOOLEAN : Seen.Type.TEXT;
    }

    /** Returns where a node is, or what any other item is. */
    String place(Probe.Found item) {
        if (!item.isNode()) {
            return new Seen("", type(item), Wording.value(item.text())).spelled();
        }
        return item.lastStep().isEmpty()
                ? element(item).xpath(true)
                : element(item).xpath(true).replaceFirst("/?$", "/") + Wording.value(item.lastStep());
    }

    /** Returns the elements among the items, and the document if it is one of them. */
    List<TreeNode> nodes(Probe.Items items) {
        return items.first().stream()
                .filter(item -> item.isNode() && item.lastStep().isEmpty())
                .map(this::element)
                .toList();
    }

    private TreeNode element(Probe.Found node) {
        int ordinal = probe.elementOf(node);
        return ordinal < 0 ? tree.document : tree.elements.get(ordinal);
    }
}
