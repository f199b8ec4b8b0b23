package dev.tamis.engine.explain;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Looks in the message for what a filter's path was meant to reach. */
final class FilterCauses {
    private static final Set<Operand.Operation> ON_TEXT = Set.of(
            Operand.Operation.LOWER,
            Operand.Operation.UPPER,
            Operand.Operation.TEXT,
            Operand.Operation.PROSE,
            Operand.Operation.LENGTH);
    private static final int PLACES_SUGGESTED = 3;

    private final Tree tree;
    private final FilterEvaluator evaluator;
    private final Effort effort;

    FilterCauses(Tree tree, FilterEvaluator evaluator, Effort effort) {
        this.tree = tree;
        this.evaluator = evaluator;
        this.effort = effort;
    }

    /** Returns why the path reaches nothing, or no cause if it reaches something. */
    List<Cause> ofMissing(Path path, TreeNode context, boolean mayBeText) {
        if (path.isOfPrevious() && !tree.hasPrevious()) {
            return List.of(CrossingTrials.NO_PREVIOUS);
        }
        List<TreeNode> parents = List.of(evaluator.start(path, context));
        for (int i = 0; i < path.steps().size(); i++) {
            List<TreeNode> next = evaluator.step(parents, path.steps().get(i));
            if (next.isEmpty()) {
                Cause cause = ofStep(path, i, parents, context);
                boolean bare = mayBeText && i == 0 && path.origin() != PathOrigin.ENVELOPE && !path.isOfPrevious();
                return !bare
                        ? List.of(cause)
                        : cause.kind() == Cause.Kind.MISSING
                                ? List.of(bareWord(Spelling.of(path)))
                                : List.of(bareWord(Spelling.of(path)), cause);
            }
            parents = next;
        }
        return List.of();
    }

    static Cause bareWord(String word) {
        return Cause.Kind.BARE_WORD.because(
                word + " is read as a name, and the message has nothing of that name there. If you meant text, write "
                        + Wording.quoted(word) + ".");
    }

    /** Returns a cause if the nodes, which have no value, are objects. */
    List<Cause> ofObjects(Path path, List<TreeNode> nodes) {
        Set<String> keys = labels(nodes);
        return keys.isEmpty()
                ? List.of()
                : List.of(Cause.Kind.NO_VALUE.because(
                        Spelling.of(path) + " is an object, which has no value of its own. Test one of its keys: "
                                + Wording.list(keys) + "."));
    }

    /** Returns why a function or sum gives nothing, unless a missing argument already says so. */
    List<Cause> ofNoResult(Operand operand, TreeNode context) {
        List<Cause> causes = new ArrayList<>();
        if (operand instanceof Operand.Call call && !ON_TEXT.contains(call.operation())) {
            for (Operand argument : call.arguments()) {
                List<Value> values = evaluator.values(argument, context);
                if (values.size() > 1 && call.arguments().size() > 1) {
                    causes.add(Cause.Kind.NO_VALUE.because(
                            Spelling.of(argument) + " has " + values.size() + " values, and " + Spelling.of(call)
                                    + " needs exactly one. Use ANY to take one item at a time."));
                } else if (!values.isEmpty() && values.get(0).decimal() == null) {
                    causes.add(Cause.Kind.WRONG_TYPE.because(Spelling.of(argument) + " is "
                            + Wording.quoted(Wording.value(values.get(0).text(TextReading.TEXT)))
                            + ", which is not a number."));
                }
            }
        }
        return causes;
    }

    /** Returns why a point is not inside, if that is plain to see. */
    List<Cause> ofOutside(Operand.Call fence, TreeNode context) {
        List<Operand> arguments = fence.arguments();
        List<Value> areas = evaluator.areas(arguments.get(2), context);
        if (!areas.isEmpty() && areas.stream().allMatch(value -> value.area() == null)) {
            return List.of(
                    Cause.Kind.WRONG_TYPE.because(
                            Spelling.of(arguments.get(2))
                                    + " is no area. That is a GeoJSON or WKT polygon in degrees, 'lat,lon lat,lon ...' or 'lat,lon km'."));
        }
        Operand swapped =
                new Operand.Call(fence.operation(), List.of(arguments.get(1), arguments.get(0), arguments.get(2)));
        return evaluator.values(swapped, context).isEmpty()
                ? List.of()
                : List.of(
                        Cause.Kind.WRONG_TYPE.because(
                                "The point would be inside if its latitude and longitude changed places."
                                        + " inside() takes the latitude first, while GeoJSON and WKT give the longitude first."));
    }

    private Cause ofStep(Path path, int at, List<TreeNode> parents, TreeNode context) {
        List<Step> steps = path.steps();
        Step step = steps.get(at);
        if (step.name() == null || step.kind() == NodeKind.JSON) {
            return ofUnnamedStep(path, at, parents);
        }
        String label = TreeNode.label(step.kind(), step.name());
        String whole = Spelling.of(path);
        Set<String> labels = labels(parents);
        if (labels.contains(label)) {
            return Cause.Kind.MISSING.because(TreeNode.inFilter(label) + " is there, but "
                    + Spelling.of(new Path(path.origin(), steps.subList(0, at + 1)))
                    + " is not. Subscripts count from 0" + (tree.isXml() ? "." : ", and only in arrays."));
        } else if (at == 0 && tree.isXml() && parents.get(0) == tree.body() && label.equals(tree.body().name)) {
            return Cause.Kind.ROOT_NAMED.because(TreeNode.inFilter(label)
                    + " is the root element, where a filter's paths start, so they do not name it. Write "
                    + Spelling.of(new Path(path.origin(), steps.subList(1, steps.size()))) + ".");
        }
        String dotted = steps.subList(at, steps.size()).stream().map(Step::name).collect(Collectors.joining("."));
        if (labels.contains(dotted) && at + 1 < steps.size()) {
            return Cause.Kind.NEAR_NAME.because(
                    whole + " is missing, but there is a name with a dot in it. Write it in backticks: "
                            + TreeNode.inFilter(dotted) + ".");
        }
        Optional<String> near = Likeness.nearest(label, labels);
        if (near.isPresent()) {
            return Cause.Kind.NEAR_NAME.because(
                    whole + " is missing. Did you mean " + Spelling.of(renamed(path, at, near.get())) + "?");
        } else if (step.kind() == NodeKind.HEADER) {
            return Cause.Kind.MISSING.because(whole + " is missing. "
                    + (labels.isEmpty()
                            ? "The message has no headers."
                            : "The headers are " + Wording.list(labels) + "."));
        }
        if (at > 0
                && parents.stream()
                        .map(tree::jsonIn)
                        .anyMatch(json -> json != null && labels(List.of(json)).contains(label))) {
            List<Step> entering = new ArrayList<>(steps);
            entering.add(at, Step.INTO_JSON);
            return Cause.Kind.ELSEWHERE.because(whole + " is missing, but it is in JSON within a text. Write "
                    + Spelling.of(new Path(path.origin(), entering)) + ".");
        }
        Cause elsewhere = elsewhere(path, evaluator.start(path, context));
        if (elsewhere != null) {
            return elsewhere;
        }
        String parent = at > 0
                ? Spelling.of(new Path(path.origin(), steps.subList(0, at)))
                : path.origin() == PathOrigin.HERE
                        ? "The item"
                        : path.isOfPrevious() ? "The previous message" : "The message";
        return Cause.Kind.MISSING.because(
                Spelling.of(new Path(path.origin(), steps.subList(0, at + 1))) + " is missing. " + parent
                        + (labels.isEmpty() ? " has no names within it." : " has: " + Wording.list(labels) + "."));
    }

    private Cause ofUnnamedStep(Path path, int at, List<TreeNode> parents) {
        String parent = Spelling.of(new Path(path.origin(), path.steps().subList(0, at)));
        String missing = Spelling.of(new Path(path.origin(), path.steps().subList(0, at + 1))) + " finds nothing";
        if (path.steps().get(at).kind() != NodeKind.JSON) {
            Set<String> labels = labels(parents);
            return Cause.Kind.MISSING.because(missing + ". " + parent
                    + (labels.isEmpty() ? " has no names within it." : " has: " + Wording.list(labels) + "."));
        } else if (parents.stream().anyMatch(node -> tree.jsonIn(node) != null)) {
            return Cause.Kind.MISSING.because(missing + ". Subscripts count from 0, and only in arrays.");
        }
        return Cause.Kind.WRONG_TYPE.because(parents.stream()
                .filter(TreeNode::hasValue)
                .findFirst()
                .map(node -> parent + " is " + Wording.quoted(Wording.value(node.text.get())) + ", which is not JSON.")
                .orElse(missing + ", since " + parent + " is no text. An object needs no json()."));
    }

    /** Looks for the path's last name at other depths, and prefers the places that end in more of the path. */
    private @Nullable Cause elsewhere(Path path, TreeNode start) {
        String whole = Spelling.of(path);
        List<String> within = places(path.inCurrent(), start).stream()
                .map(place -> path.isOfPrevious() ? "previous(" + place + ")" : place)
                .toList();
        if (!within.isEmpty()) {
            return Cause.Kind.ELSEWHERE.because(whole + " is missing, but that name is at another depth. Did you mean "
                    + Wording.either(within) + "?");
        }
        boolean outside = path.origin() == PathOrigin.HERE
                && start != tree.body()
                && !evaluator
                        .reach(new Path(PathOrigin.BODY, path.steps()), start)
                        .isEmpty();
        return outside
                ? Cause.Kind.ELSEWHERE.because(
                        whole
                                + " is in the message, but within ANY and ALL paths start at the item. Move the test out of the brackets.")
                : null;
    }

    private List<String> places(Path path, TreeNode start) {
        List<TreeNode> all = start.descendants();
        effort.spend(all.size());
        Step last = path.steps().get(path.steps().size() - 1);
        String ending = "." + Spelling.of(path);
        List<String> places = all.stream()
                .filter(node -> node.name.equals(last.name()))
                .limit(DraftFinding.ITEMS_TRIED)
                .map(node -> node.filterPath(start, false))
                .distinct()
                .toList();
        boolean someEndAlike = places.stream().anyMatch(place -> place.endsWith(ending));
        return places.stream()
                .filter(place -> !someEndAlike || place.endsWith(ending))
                .limit(PLACES_SUGGESTED)
                .toList();
    }

    private static Path renamed(Path path, int at, String label) {
        List<Step> steps = new ArrayList<>(path.steps());
        Step step = label.startsWith("@")
                ? Step.child(NodeKind.ATTRIBUTE, label.substring(1))
                : Step.child(
                        path.inCurrent().origin() == PathOrigin.ENVELOPE ? NodeKind.HEADER : NodeKind.ELEMENT, label);
        steps.set(at, step.withIndexes(steps.get(at).indexes()));
        return new Path(path.origin(), steps);
    }

    private Set<String> labels(List<TreeNode> parents) {
        Set<String> labels = new LinkedHashSet<>();
        parents.forEach(parent -> parent.members().forEach(child -> labels.add(child.label())));
        effort.spend(parents.size() + 20L * labels.size());
        return labels;
    }
}
