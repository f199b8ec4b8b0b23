package dev.tamis.engine.explain;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.language.Namespaces;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Looks in the message for what an XPath step was meant to reach. */
final class XPathCauses {
    private static final Pattern NAME_TEST = Pattern.compile(
            "(?:(?<axis>@|(?:child|descendant|attribute)\\s*::)\\s*)?(?:Q\\{(?<uri>[^}]*)}|(?<prefix>[^:]+):)?(?<name>[\\p{L}_][^:\\s]*)");

    private final Tree tree;
    private final Namespaces namespaces;
    private final Effort effort;

    XPathCauses(Tree tree, Namespaces namespaces, Effort effort) {
        this.tree = tree;
        this.namespaces = namespaces;
        this.effort = effort;
    }

    /** Returns why a step from these nodes finds nothing, if it goes down and tests a name. */
    List<Cause> ofStep(String step, List<TreeNode> parents, boolean afterTwoSlashes, boolean mayBeText) {
        Matcher test = NAME_TEST.matcher(step);
        if (!test.matches() || parents.isEmpty()) {
            return List.of();
        }
        String axis = Objects.requireNonNullElse(test.group("axis"), "");
        String label = TreeNode.label(
                axis.startsWith("@") || axis.startsWith("attribute") ? NodeKind.ATTRIBUTE : NodeKind.ELEMENT,
                test.group("name"));
        boolean anyDepth = afterTwoSlashes || axis.startsWith("descendant");
        Map<String, TreeNode> there = new LinkedHashMap<>();
        for (TreeNode parent : parents) {
            List<TreeNode> candidates = anyDepth ? parent.descendants() : parent.children;
            effort.spend(candidates.size());
            candidates.forEach(node -> there.putIfAbsent(node.label(), node));
        }
        TreeNode namesake = there.get(label);
        if (namesake != null) {
            return List.of(namespace(
                    Wording.value(step), namesake, test.group("uri") == null && test.group("prefix") == null));
        }
        Cause cause = missing(Wording.value(step), label, there.keySet(), parents.get(0), anyDepth);
        if (!mayBeText || !step.equals(label) || label.startsWith("@")) {
            return List.of(cause);
        }
        Cause bare = FilterCauses.bareWord(Wording.value(step));
        return cause.kind() == Cause.Kind.MISSING ? List.of(bare) : List.of(bare, cause);
    }

    boolean areAtTop(List<TreeNode> nodes) {
        return nodes.stream().allMatch(node -> node == tree.document || node == tree.body());
    }

    Cause aboveRoot(String path) {
        return Cause.Kind.ELSEWHERE.because(Wording.test(path) + " looks outside " + Wording.value(tree.body().name)
                + ", which is the root element of this message. Under --each, an item is a document of its own,"
                + " with no parent and no siblings: give --each the element that holds all that the test needs.");
    }

    private Cause missing(String step, String label, Set<String> there, TreeNode parent, boolean anyDepth) {
        Optional<String> near = Likeness.nearest(label, there);
        if (near.isPresent()) {
            return Cause.Kind.NEAR_NAME.because(step + " is missing. Did you mean " + Wording.value(near.get()) + "?");
        }
        List<TreeNode> all = Stream.concat(parent.descendants().stream(), tree.document.descendants().stream())
                .toList();
        effort.spend(all.size());
        Optional<TreeNode> elsewhere =
                all.stream().filter(node -> node.label().equals(label)).findFirst();
        if (elsewhere.isPresent()) {
            return Cause.Kind.ELSEWHERE.because(step + " is not in " + parent.xpath(true) + ", but there is one at "
                    + elsewhere.get().xpath(true) + ".");
        } else if (parent == tree.document && !anyDepth) {
            return Cause.Kind.MISSING.because(
                    step + " is missing. The root element is " + Wording.value(tree.body().name) + ".");
        }
        return Cause.Kind.MISSING.because(
                step + " is missing. " + (parent == tree.document ? "The message" : parent.xpath(true))
                        + (there.isEmpty() ? " has no elements or attributes." : " has: " + Wording.list(there) + "."));
    }

    private Cause namespace(String step, TreeNode node, boolean unprefixed) {
        String name = Wording.value(node.name);
        String at = node.kind == NodeKind.ATTRIBUTE ? "@" : "";
        if (node.namespace.isEmpty()) {
            boolean plain = !at.isEmpty() || "".equals(namespaces.ofElements());
            return Cause.Kind.NAMESPACE.because(step + " is missing, but " + at + name
                    + " is there in no namespace. Write " + (plain ? at : "Q{}") + name + ".");
        }
        String uri = Wording.test(node.namespace);
        String fact = step + " is there, but in the namespace " + uri + ". ";
        Optional<String> bound = namespaces
                .prefixes()
                .filter(prefix -> node.namespace.equals(namespaces.uri(prefix)))
                .sorted()
                .findFirst();
        if (bound.isPresent()) {
            return Cause.Kind.NAMESPACE.because(fact + "Write " + at + bound.get() + ":" + name + ".");
        } else if (unprefixed
                && at.isEmpty()
                && node.namespace.equals(tree.body().namespace)
                && "".equals(namespaces.ofElements())) {
            return Cause.Kind.NAMESPACE.because(fact + "Make that the default: " + binding("", uri) + ".");
        }
        String prefix = unprefixed || step.contains("{")
                ? Objects.requireNonNullElse(tree.prefixOf(node.namespace), "n")
                : step.replaceAll("^(?:@|.*::)?\\s*|:[^:]*$", "");
        String written = at + prefix + ":" + name;
        return Cause.Kind.NAMESPACE.because(fact
                + (written.equals(step) ? "Bind its prefix to that: " : "Write " + written + " and bind the prefix: ")
                + binding(prefix, uri) + ".");
    }

    private static String binding(String prefix, String uri) {
        return "--ns " + prefix + "=" + uri + ", or \"namespaces\": {\"" + prefix + "\": \"" + uri + "\"}";
    }
}
