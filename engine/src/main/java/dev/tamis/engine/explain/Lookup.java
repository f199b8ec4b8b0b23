package dev.tamis.engine.explain;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.ReadLimits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds what filter paths reach in one message, with the types that it has there. It serves one thread. */
public final class Lookup {
    private final Tree tree;

    /**
     * What a path reached.
     *
     * @param text a string's content, or the JSON of anything else
     */
    public record Found(boolean isString, String text) {}

    private Lookup(Tree tree) {
        this.tree = tree;
    }

    /** Reads the whole message, or throws {@link MalformedInput}. */
    public static Lookup in(Payload message, ReadLimits limits) {
        try {
            return new Lookup(Tree.of(message, limits));
        } catch (Effort.Exhausted e) {
            throw tooLarge();
        }
    }

    /**
     * Returns the value at the path, unless there is none or it is null. Several values make an array, and so does any
     * number of them beyond an array or a wildcard, so that the type does not change with the number of items.
     */
    public Optional<Found> find(Path path) {
        List<TreeNode> nodes = List.of(path.origin() == PathOrigin.ENVELOPE ? tree.envelope : tree.body());
        boolean plural = path.hasWildcards();
        for (Step step : path.steps()) {
            plural |= nodes.stream().anyMatch(TreeNode::isArray);
            nodes = step(nodes, step);
        }
        Set<TreeNode> all = Collections.newSetFromMap(new IdentityHashMap<>());
        all.addAll(nodes);
        List<TreeNode> outermost =
                nodes.stream().filter(node -> !all.contains(node.parent)).toList();
        if (plural || outermost.size() > 1) {
            return Optional.of(new Found(false, array(outermost)));
        }
        return outermost.stream()
                .filter(node -> node.type != Seen.Type.NULL)
                .map(node -> node.type == Seen.Type.TEXT ? new Found(true, text(node)) : new Found(false, json(node)))
                .findFirst();
    }

    private List<TreeNode> step(List<TreeNode> parents, Step step) {
        List<TreeNode> reached = new ArrayList<>();
        try {
            parents.forEach(parent -> tree.step(parent, step, reached));
        } catch (Effort.Exhausted e) {
            throw tooLarge();
        }
        return reached;
    }

    private String array(List<TreeNode> items) {
        return items.stream().map(this::json).collect(Collectors.joining(",", "[", "]"));
    }

    private String json(TreeNode node) {
        return switch (node.type) {
            case ARRAY -> array(node.children);
            case TEXT -> '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text(node))) + '"';
            case NULL -> "null";
            default -> node.text.get();
        };
    }

    private String text(TreeNode node) {
        return tree.isXml(node) ? node.text.get().trim() : node.text.get();
    }

    private static MalformedInput tooLarge() {
        return new MalformedInput(1, 1, "the message has more than %,d values".formatted(Tree.MAX_NODES), true);
    }
}
