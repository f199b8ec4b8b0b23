package dev.tamis.engine.explain;

import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.Variables;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.language.filter.Clause;
import dev.tamis.engine.value.Now;
import dev.tamis.engine.value.Value;
import dev.tamis.engine.variables.Context;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tries each clause of a filter on one message. */
final class FilterTrials {
    private static final int VALUES_RANKED = 2_000;
    private static final int OPERANDS_SHOWN = 12;
    private static final int UNITS_TO_RANK = 200;

    private final Tree tree;
    private final Now now;
    private final Context variables;
    private final Effort effort;
    private final FilterEvaluator evaluator;
    private final FilterCauses causes;

    FilterTrials(Tree tree, Now now, Context variables, int numberLength, Effort effort) {
        this.tree = tree;
        this.now = now;
        this.variables = variables;
        this.effort = effort;
        this.evaluator = new FilterEvaluator(tree, now, variables, numberLength, effort);
        this.causes = new FilterCauses(tree, evaluator, effort);
    }

    DraftFinding of(Clause filter) {
        return of(filter, tree.body(), false);
    }

    private DraftFinding of(Clause clause, TreeNode context, boolean nested) {
        effort.spend(UNITS_TO_RANK);
        DraftFinding trial =
                new DraftFinding(clause.text(), TestVerdict.of(evaluator.holds(clause.condition(), context)));
        return switch (clause.kind()) {
            case AND -> trial.needing(parts(clause, context, nested));
            case OR -> trial.choosing(parts(clause, context, nested));
            case NOT -> trial.denying(of(clause.parts().get(0), context, nested));
            case ANY, ALL -> items(trial, clause, context, nested);
            case TEST ->
                VariableNotes.add(
                        test(trial, new Mentions(clause.condition(), variables), context),
                        Variables.in(clause.condition()),
                        variables);
        };
    }

    private List<DraftFinding> parts(Clause clause, TreeNode context, boolean nested) {
        return clause.parts().stream().map(part -> of(part, context, nested)).toList();
    }

    private DraftFinding items(DraftFinding trial, Clause clause, TreeNode context, boolean nested) {
        Clause each = clause.parts().get(0);
        List<TreeNode> reached = evaluator.reach(clause.items(), context);
        List<TreeNode> items = reached.stream().filter(TreeNode::isItem).toList();
        if (items.isEmpty()) {
            trial.note(Spelling.of(clause.items())
                    + (reached.isEmpty() ? " is missing" : " has no items")
                    + (clause.kind() == Clause.Kind.ALL ? ", and ALL needs at least one item" : ""));
            trial.suspect(() -> causes.ofMissing(clause.items(), context, false));
            return trial;
        }
        Map<Boolean, List<TreeNode>> byVerdict =
                items.stream().collect(Collectors.partitioningBy(item -> evaluator.holds(each.condition(), item)));
        List<DraftFinding> tried = Objects.requireNonNull(byVerdict.get(trial.passed())).stream()
                .limit(trial.passed() ? 1 : DraftFinding.ITEMS_TRIED)
                .map(item -> of(each, item, true).asItem(place(item), each.kind() == Clause.Kind.AND))
                .toList();
        return trial.among(tried, Objects.requireNonNull(byVerdict.get(true)).size(), items.size(), "item", nested);
    }

    private DraftFinding test(DraftFinding trial, Mentions mentions, TreeNode context) {
        mentions.operands.entrySet().stream().limit(OPERANDS_SHOWN).forEach(mention -> {
            if (mention.getKey() instanceof Operand.Values values) {
                path(trial, values, mentions, context);
            } else {
                computed(trial, mention.getKey(), new WantedValue(mention.getValue(), now), context);
            }
        });
        mentions.fences.stream()
                .limit(OPERANDS_SHOWN)
                .forEach(fence -> trial.suspect(() -> causes.ofOutside(fence, context)));
        if (mentions.readsClock) {
            trial.note("now() is " + now.instant().truncatedTo(ChronoUnit.SECONDS));
        }
        return trial;
    }

    private void path(DraftFinding trial, Operand.Values operand, Mentions mentions, TreeNode context) {
        Path path = operand.path();
        List<TreeNode> reached = evaluator.reach(path, context);
        if (reached.isEmpty()) {
            trial.note(Spelling.of(path) + " is missing"
                    + (mentions.negated
                            ? ", which fails a negated test too; to accept that, put NOT before the plain test"
                            : ""));
            trial.suspect(() -> causes.ofMissing(path, context, mentions.onTheRight.contains(operand)));
            return;
        }
        List<ValueTest> tests = mentions.operands.getOrDefault(operand, List.of());
        WantedValue wanted = new WantedValue(tests, now);
        boolean searches = tests.stream().anyMatch(ValueTest.Phrase.class::isInstance);
        List<TreeNode> nodes = reached.stream()
                .filter(node -> !node.isArray() || node.children.isEmpty())
                .flatMap(node -> searches && node.type == Seen.Type.OBJECT
                        ? FilterEvaluator.searched(node).stream()
                        : Stream.of(node))
                .toList();
        List<TreeNode> valued =
                nodes.stream().filter(TreeNode::hasValue).limit(VALUES_RANKED).toList();
        List<Value> values = valued.stream()
                .map(searches ? evaluator::words : evaluator::value)
                .toList();
        effort.spend((long) UNITS_TO_RANK * values.size());
        List<DraftFinding.Sighting> sightings = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            TreeNode node = valued.get(i);
            Value value = values.get(i);
            sightings.add(new DraftFinding.Sighting(
                    () -> new Seen(place(node), node.type, wanted.excerpt(value.text(TextReading.TEXT))),
                    wanted.nearness(value)));
        }
        nodes.stream()
                .filter(node -> !node.hasValue())
                .limit(VALUES_RANKED)
                .forEach(node ->
                        sightings.add(new DraftFinding.Sighting(() -> new Seen(place(node), node.type, ""), 0)));
        trial.saw(sightings, nodes.size());
        if (!values.isEmpty() && mentions.orders && tests.isEmpty()) {
            trial.suspect(() -> TimeCauses.ofCompared(values, i -> place(valued.get(i))));
        } else if (!values.isEmpty()) {
            trial.suspect(() -> wanted.causes(values, i -> place(valued.get(i)), Language.FILTER));
        } else if (!tests.isEmpty()) {
            trial.suspect(() -> causes.ofObjects(path, nodes));
        }
    }

    private void computed(DraftFinding trial, Operand operand, WantedValue wanted, TreeNode context) {
        String text = Spelling.of(operand);
        List<Value> values = evaluator.values(operand, context);
        if (values.isEmpty()) {
            trial.note(text + " has no value");
            trial.suspect(() -> causes.ofNoResult(operand, context));
        } else if (operand instanceof Operand.Count count) {
            trial.suspect(() -> causes.ofMissing(count.path(), context, false));
        } else if (operand instanceof Operand.Call call) {
            trial.suspect(() -> switch (call.operation()) {
                case EPOCH, EPOCH_MS -> TimeCauses.ofUnit(call, values.get(0));
                case TEXT, PROSE ->
                    wanted.causes(values.stream().limit(VALUES_RANKED).toList(), i -> text, Language.FILTER);
                default -> List.of();
            });
        }
        trial.saw(
                values.stream()
                        .limit(VALUES_RANKED)
                        .map(value -> new DraftFinding.Sighting(
                                () -> new Seen(
                                        text,
                                        value.decimal() == null ? Seen.Type.TEXT : Seen.Type.NUMBER,
                                        Wording.value(TimeCauses.shown(value))),
                                wanted.nearness(value)))
                        .toList(),
                values.size());
    }

    private String place(TreeNode node) {
        return tree.place(node);
    }
}
