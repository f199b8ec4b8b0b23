package dev.tamis.engine.explain;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An element, attribute, JSON value or header of the message being explained. {@link Tree} builds it. */
final class TreeNode {
    private static final Pattern PLAIN_NAME = Pattern.compile("@?[\\p{L}_](?:[\\p{L}\\p{N}_]|-(?=\\p{L}))*+");

    final @Nullable TreeNode parent;
    final NodeKind kind;
    final String namespace;
    final String name;
    final Seen.Type type;

    /** Whether it is in the JSON that a text holds. */
    final boolean isEmbedded;

    /** Attributes, elements or members; for an array, its items, which bear its name. */
    final List<TreeNode> children = new ArrayList<>(0);

    /** Its place from 0 in its array, or among the elements of its name if there are several; otherwise -1. */
    int index = -1;

    /** The text within an element is cut from the document's only when it is asked for. */
    Supplier<String> text = () -> "";

    /** An element's text with a blank or a seam for each run of tags. */
    @Nullable
    Supplier<String> spacedText;

    TreeNode(@Nullable TreeNode parent, NodeKind kind, String namespace, String name, Seen.Type type) {
        this.parent = parent;
        this.kind = kind;
        this.namespace = namespace;
        this.name = name;
        this.type = type;
        isEmbedded = kind == NodeKind.JSON || (parent != null && parent.isEmbedded);
        if (parent != null && (kind != NodeKind.JSON || parent.isArray())) {
            parent.children.add(this);
        }
    }

    boolean isArray() {
        return type == Seen.Type.ARRAY;
    }

    boolean isItem() {
        return type != Seen.Type.ARRAY && type != Seen.Type.NULL;
    }

    boolean hasValue() {
        return isItem() && type != Seen.Type.OBJECT;
    }

    /** Returns the nodes that a step can reach from here. */
    List<TreeNode> members() {
        return isArray() ? List.of() : children;
    }

    String label() {
        return label(kind, name);
    }

    static String label(NodeKind kind, String name) {
        return kind == NodeKind.ATTRIBUTE ? "@" + name : name;
    }

    /** Returns a name as a filter must spell it. */
    static String inFilter(String label) {
        String shown = Wording.value(label);
        return PLAIN_NAME.matcher(shown).matches() ? shown : "`" + shown.replace("`", "``") + "`";
    }

    /** Returns the filter path from a node above, which has subscripts if it must name this node alone. */
    String filterPath(TreeNode from, boolean subscripts) {
        List<Step> steps = new ArrayList<>();
        List<Integer> indexes = new ArrayList<>();
        for (TreeNode node = this; node != from && node.parent != null; node = node.parent) {
            if (subscripts && node.index >= 0) {
                indexes.add(0, node.index);
            }
            if (!node.parent.isArray()) {
                steps.add(0, Step.child(node.kind, node.name).withIndexes(indexes));
                indexes.clear();
            }
        }
        return Spelling.of(new Path(PathOrigin.HERE, steps));
    }

    /** Returns the XPath from the document, by local names. */
    String xpath(boolean positions) {
        Deque<String> pieces = new ArrayDeque<>();
        for (TreeNode node = this; node.parent != null; node = node.parent) {
            pieces.push(
                    Wording.value(node.label()) + (positions && node.index >= 0 ? "[" + (node.index + 1) + "]" : ""));
        }
        return Wording.test("/" + String.join("/", pieces));
    }

    /** Returns all the nodes within this one, the shallowest first. */
    List<TreeNode> descendants() {
        List<TreeNode> found = new ArrayList<>(children);
        for (int i = 0; i < found.size(); i++) {
            found.addAll(found.get(i).children);
        }
        return found;
    }
}
