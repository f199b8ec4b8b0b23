package dev.tamis.engine.oracle;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** Where a filter's path leads in a plain tree. */
final class Paths {
    private Paths() {}

    /** Returns what is at the end of the path, with arrays and nulls as they stand. */
    static List<Node> follow(Term.Path path, Node start) {
        List<Node> reached = List.of(start);
        for (Term.Step step : path.steps()) {
            List<Node> next = new ArrayList<>();
            for (Node parent : items(reached)) {
                next.addAll(children(parent, step));
            }
            reached = next;
        }
        return reached;
    }

    /** Steps through arrays at any depth, and drops nulls. */
    static List<Node> items(List<Node> nodes) {
        List<Node> items = new ArrayList<>();
        for (Node node : nodes) {
            if (node instanceof Node.JsonArray array) {
                items.addAll(items(array.items()));
            } else if (!(node instanceof Node.JsonNull)) {
                items.add(node);
            }
        }
        return items;
    }

    static List<String> values(List<Node> nodes) {
        List<String> values = new ArrayList<>();
        for (Node item : items(nodes)) {
            if (item instanceof Node.Scalar scalar) {
                values.add(scalar.text());
            } else if (item instanceof Node.Element element) {
                values.add(element.text().trim());
            }
        }
        return values;
    }

    /** Returns the values that {@code CONTAINS} sees, which include those inside objects. */
    static List<String> valuesWithin(List<Node> nodes) {
        List<String> values = new ArrayList<>();
        for (Node item : items(nodes)) {
            if (item instanceof Node.Scalar scalar) {
                values.add(scalar.text());
            } else if (item instanceof Node.Element element) {
                values.add(Phrases.withGapsForTags(element.words()));
            } else if (item instanceof Node.JsonObject object) {
                values.addAll(valuesWithin(
                        object.members().stream().map(Node.Named::node).toList()));
            }
        }
        return values;
    }

    private static List<Node> children(Node parent, Term.Step step) {
        if (step.name().equals(Term.Step.JSON)) {
            List<Node.Named> json = values(List.of(parent)).stream()
                    .flatMap(text -> Node.ofJson(text).stream())
                    .map(value -> new Node.Named("", value))
                    .toList();
            return children(new Node.JsonObject(json), new Term.Step("", step.index()));
        }
        if (parent instanceof Node.Element element) {
            return at(named(element.named(), step.name()), step.index());
        }
        if (!(parent instanceof Node.JsonObject object)) {
            return List.of();
        }
        List<Node> members = named(object.members(), step.name());
        if (step.index().isEmpty()) {
            return members;
        }
        List<Node> chosen = new ArrayList<>();
        for (Node member : members) {
            if (member instanceof Node.JsonArray array) {
                chosen.addAll(at(array.items(), step.index()));
            }
        }
        return chosen;
    }

    private static List<Node> named(List<Node.Named> all, String name) {
        List<Node> found = new ArrayList<>();
        for (Node.Named each : all) {
            if (each.name().equals(name) || name.equals(each.name().startsWith("@") ? "@*" : "*")) {
                found.add(each.node());
            }
        }
        return found;
    }

    private static List<Node> at(List<Node> nodes, OptionalInt index) {
        return index.isEmpty()
                ? nodes
                : nodes.stream().skip(index.getAsInt()).limit(1).toList();
    }
}
