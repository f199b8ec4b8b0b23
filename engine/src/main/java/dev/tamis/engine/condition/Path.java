package dev.tamis.engine.condition;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Steps from an origin. With no steps it reaches the origin itself. */
public record Path(PathOrigin origin, List<Step> steps) {
    public static final Path HERE = new Path(PathOrigin.HERE, List.of());
    public static final Path DOCUMENT = new Path(PathOrigin.DOCUMENT, List.of());
    public static final Path BODY = new Path(PathOrigin.BODY, List.of());

    public Path {
        steps = List.copyOf(steps);
    }

    public static Path of(PathOrigin origin, Step... steps) {
        return new Path(origin, List.of(steps));
    }

    /** Reaches the header of that name, in any letter case. */
    public static Path header(String name) {
        return of(PathOrigin.ENVELOPE, Step.child(NodeKind.HEADER, name.toLowerCase(Locale.ROOT)));
    }

    /** Reaches a node if the message concerns the topic. */
    public static Path topic(String name) {
        return of(PathOrigin.ENVELOPE, Step.child(NodeKind.TOPIC, name));
    }

    public Path then(List<Step> more) {
        List<Step> joined = new ArrayList<>(steps);
        joined.addAll(more);
        return new Path(origin, joined);
    }

    /** Returns the path that this one is when the context is a node of another. */
    public Path from(Path context) {
        return origin == PathOrigin.HERE ? context.then(steps) : this;
    }

    public boolean isOfPrevious() {
        return origin == PathOrigin.PREVIOUS || origin == PathOrigin.PREVIOUS_ENVELOPE;
    }

    /** Returns the same path in the previous message. One that starts at the context stays as it is. */
    public Path inPrevious() {
        return switch (origin) {
            case BODY -> new Path(PathOrigin.PREVIOUS, steps);
            case ENVELOPE -> new Path(PathOrigin.PREVIOUS_ENVELOPE, steps);
            default -> this;
        };
    }

    /** Undoes {@link #inPrevious}. */
    public Path inCurrent() {
        return isOfPrevious()
                ? new Path(origin == PathOrigin.PREVIOUS ? PathOrigin.BODY : PathOrigin.ENVELOPE, steps)
                : this;
    }

    /** Returns the position of the first step {@linkplain Step#INTO_JSON into JSON}, or -1. */
    public int firstJsonStep() {
        for (int i = 0; i < steps.size(); i++) {
            if (steps.get(i).kind() == NodeKind.JSON) {
                return i;
            }
        }
        return -1;
    }

    public boolean hasWildcards() {
        return steps.stream().anyMatch(step -> step.name() == null);
    }

    /** Writes it as a filter does, given how to write a header's name, and a name with any {@code @} before it. */
    public String inFilter(UnaryOperator<String> header, UnaryOperator<String> label) {
        if (isOfPrevious()) {
            return "previous(" + inCurrent().inFilter(header, label) + ")";
        }
        StringBuilder text = new StringBuilder();
        for (Step step : steps) {
            String name = step.name();
            String sign = step.kind() == NodeKind.ATTRIBUTE ? "@" : "";
            if (step.kind() == NodeKind.JSON) {
                text.append(text.isEmpty() ? "this)" : ")").insert(0, "json(");
            } else if (step.kind() == NodeKind.HEADER && name != null) {
                text.append("header(").append(header.apply(name)).append(')');
            } else {
                text.append(text.isEmpty() ? "" : ".").append(name == null ? sign + "*" : label.apply(sign + name));
            }
            step.indexes().forEach(index -> text.append('[').append(index).append(']'));
        }
        return text.isEmpty() ? "this" : text.toString();
    }

    /** Writes it as the name of a pattern's field. */
    public String inPattern() {
        return steps.stream()
                .map(step -> (step.kind() == NodeKind.ATTRIBUTE ? "@" : "") + step.name())
                .collect(Collectors.joining("."));
    }

    public boolean hasSubscripts() {
        for (int i = 0; i < steps.size(); i++) {
            if (!steps.get(i).indexes().isEmpty()) {
                return true;
            }
        }
        return false;
    }

    /** Returns the path that reaches every item where this one picks some: {@code tags} for {@code tags[0]}. */
    public Path withoutSubscripts() {
        return hasSubscripts()
                ? new Path(
                        origin,
                        steps.stream().map(step -> step.withIndexes(List.of())).toList())
                : this;
    }
}
