package dev.tamis.engine.explain;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.language.pattern.PatternField;
import dev.tamis.engine.language.pattern.PatternLanguage.Alternative;
import dev.tamis.engine.read.EventView;
import dev.tamis.engine.value.Now;
import dev.tamis.engine.value.Value;
import dev.tamis.engine.value.ValueTests;
import dev.tamis.engine.variables.Context;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Tries each field of a pattern on one message, whose tree is that of its {@link EventView}. */
final class PatternTrials {
    private static final int VALUES_RANKED = 2_000;
    private static final int UNITS_TO_RANK = 200;

    private final Tree tree;
    private final Now now;
    private final int numberLength;
    private final Effort effort;
    private final FilterEvaluator evaluator;
    private final FilterCauses causes;

    PatternTrials(Tree tree, Now now, int numberLength, Effort effort) {
        this.tree = tree;
        this.now = now;
        this.numberLength = numberLength;
        this.effort = effort;
        this.evaluator = new FilterEvaluator(tree, now, Context.EMPTY, numberLength, effort);
        this.causes = new FilterCauses(tree, evaluator, effort);
    }

    DraftFinding of(String text, List<Alternative> alternatives) {
        if (alternatives.size() == 1) {
            return of(text, alternatives.get(0));
        }
        List<DraftFinding> options =
                alternatives.stream().map(option -> of(names(option), option)).toList();
        return new DraftFinding(text, TestVerdict.of(options.stream().anyMatch(DraftFinding::passed)))
                .choosing(options);
    }

    private static String names(Alternative alternative) {
        return alternative.fields().stream().map(PatternField::name).collect(Collectors.joining(" and "));
    }

    private DraftFinding of(String text, Alternative alternative) {
        DraftFinding trial =
                new DraftFinding(text, TestVerdict.of(evaluator.holds(alternative.condition(), tree.body())));
        List<DraftFinding> fields = alternative.fields().stream().map(this::of).toList();
        if (trial.passed()) {
            // Alone, a field can fail only for being in another item than the one that passed.
            fields.stream()
                    .filter(field -> !field.passed())
                    .forEach(field -> field.overrule(TestVerdict.PASSED).note("absent from the item that passed"));
        } else if (fields.stream().allMatch(DraftFinding::passed)) {
            trial.suspect(
                    () -> List.of(
                            Cause.Kind.ELSEWHERE.because(
                                    "Each field passes, but in different items of an array. A pattern needs one item that passes them all.")));
        }
        return fields.size() == 1 ? fields.get(0) : trial.needing(fields);
    }

    private DraftFinding of(PatternField field) {
        Path path = field.path(PathOrigin.BODY);
        List<TreeNode> reached = evaluator.reach(path, tree.body());
        List<TreeNode> valued = reached.stream().filter(TreeNode::hasValue).toList();
        boolean passed = valued.isEmpty()
                ? field.mayBeAbsent()
                : valued.stream().anyMatch(node -> evaluator.holds(field.accepts(), node));
        DraftFinding trial = new DraftFinding(field.written(), TestVerdict.of(passed));
        if (valued.isEmpty()) {
            trial.note(Wording.test(field.name()) + (reached.isEmpty() ? " is missing" : " has no value of its own"));
            trial.suspect(() ->
                    reached.isEmpty() ? causes.ofMissing(path, tree.body(), false) : causes.ofObjects(path, reached));
            return trial;
        }
        List<TreeNode> ranked = valued.stream().limit(VALUES_RANKED).toList();
        effort.spend((long) UNITS_TO_RANK * ranked.size());
        WantedValue wanted = new WantedValue(tests(field), now);
        trial.saw(
                ranked.stream()
                        .map(node -> new DraftFinding.Sighting(
                                () -> seen(node),
                                evaluator.holds(field.accepts(), node) ? 1 : wanted.nearness(evaluator.value(node))))
                        .toList(),
                valued.size());
        trial.suspect(() -> ranked.stream()
                .flatMap(node -> slips(field, wanted, node).stream())
                .limit(1)
                .toList());
        return trial;
    }

    private List<Cause> slips(PatternField field, WantedValue wanted, TreeNode node) {
        String value = node.text.get();
        String string = EventView.unquoted(value);
        Value retyped = Value.of(string == null ? EventView.quoted(value) : string, numberLength);
        String fact = seen(node).at() + " is " + Wording.value(value);
        if (tests(field).stream().anyMatch(test -> ValueTests.passes(test, retyped, now))) {
            return List.of(Cause.Kind.WRONG_TYPE.because(fact + ", which is " + (string == null ? "no" : "a")
                    + " string. Patterns are strict about types."));
        }
        return wanted.differsInCase(evaluator.value(node))
                ? List.of(Cause.Kind.CASE_OR_BLANKS.because(
                        fact + ", which differs only in letter case. To ignore that, use equals-ignore-case."))
                : List.of();
    }

    /** Returns the tests against constants that the field offers, without those that it negates. */
    private static List<ValueTest> tests(PatternField field) {
        return field.choices().stream()
                .filter(Condition.Passes.class::isInstance)
                .map(choice -> ((Condition.Passes) choice).test())
                .toList();
    }

    private Seen seen(TreeNode node) {
        String value = evaluator.value(node).text(TextReading.TEXT);
        String string = EventView.unquoted(value);
        Seen.Type type = switch (value) {
            case "null" -> Seen.Type.NULL;
            case "true", "false" -> Seen.Type.BOOLEAN;
            default -> string == null ? Seen.Type.NUMBER : Seen.Type.TEXT;
        };
        String shown = type == Seen.Type.NULL ? "" : Objects.requireNonNullElse(string, value);
        return new Seen(node.filterPath(tree.body(), true), type, Wording.value(shown));
    }
}
