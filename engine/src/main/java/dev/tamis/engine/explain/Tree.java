package dev.tamis.engine.explain;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.read.EventView;
import dev.tamis.engine.read.Events;
import dev.tamis.engine.read.Format;
import dev.tamis.engine.read.JsonText;
import dev.tamis.engine.read.MessageReader;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.words.Folding;
import dev.tamis.engine.words.TagRun;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The whole of a message. The matcher keeps only what paths ask for, but a likely cause lies in the rest. */
final class Tree implements Events {
    /** Keeps the tree to about 100 MB. */
    static final int MAX_NODES = 500_000;

    final TreeNode document = new TreeNode(null, NodeKind.ELEMENT, "", "", Seen.Type.TEXT);
    final TreeNode envelope = new TreeNode(null, NodeKind.ELEMENT, "", "", Seen.Type.OBJECT);

    /** The same two for the previous message. The first has no child if there is none. */
    final TreeNode previousDocument = new TreeNode(null, NodeKind.ELEMENT, "", "", Seen.Type.TEXT);

    final TreeNode previousEnvelope = new TreeNode(null, NodeKind.ELEMENT, "", "", Seen.Type.OBJECT);

    /** In document order. */
    final List<TreeNode> elements = new ArrayList<>();

    private final Payload payload;
    private final MessageReader reader;
    private final Map<TreeNode, TreeNode> embedded = new HashMap<>();
    private final Set<TreeNode> entered = new HashSet<>();
    private final StringBuilder text = new StringBuilder();
    private final StringBuilder spacedText = new StringBuilder();
    private final JsonText json = new JsonText();
    private final Deque<Start> starts = new ArrayDeque<>();
    private Format format = Format.JSON;
    private Format previousFormat = Format.JSON;
    private TreeNode open = document;
    private String key = "";
    private String attributeNamespace = "";
    private int size;
    private final TagRun tags = new TagRun();
    private boolean afterTag;

    private record Start(int text, int spacedText) {}

    private Tree(Payload payload, ReadLimits limits) {
        reader = new MessageReader(limits);
        this.payload = payload;
    }

    /** Throws {@link Effort.Exhausted} for a message with too many nodes. */
    static Tree of(Payload payload, ReadLimits limits) {
        Tree tree = new Tree(payload, limits);
        tree.reader.read(payload, tree);
        addHeaders(payload, tree.envelope);
        return tree;
    }

    /** Adds the previous message, if there is one, for a filter that reads it. */
    void addPrevious() {
        Payload previous = payload.previous();
        if (previous != null) {
            Format own = format;
            open = previousDocument;
            previousFormat = reader.read(previous, this);
            format = own;
            addHeaders(previous, previousEnvelope);
        }
    }

    boolean hasPrevious() {
        return !previousDocument.children.isEmpty();
    }

    /** Returns the filter path that names the node alone. */
    String place(TreeNode node) {
        if (!isOfPrevious(node)) {
            return node.filterPath(body(), true);
        }
        return "previous(" + node.filterPath(previousDocument.children.get(0), true) + ")";
    }

    private boolean isOfPrevious(TreeNode node) {
        TreeNode top = node;
        while (top.parent != null) {
            top = top.parent;
        }
        return top == previousDocument || top == previousEnvelope;
    }

    private static void addHeaders(Payload message, TreeNode parent) {
        message.headers()
                .forEach((name, value) ->
                        new TreeNode(parent, NodeKind.HEADER, "", name.toLowerCase(Locale.ROOT), Seen.Type.TEXT).text =
                                () -> value);
    }

    /** Returns the tree of a JSON message as patterns see it. */
    static Tree ofEvent(Payload payload, ReadLimits limits) {
        EventView view = new EventView(key -> true);
        new MessageReader(limits).read(payload, view);
        Tree tree = new Tree(payload, limits);
        view.tell(tree);
        return tree;
    }

    boolean isXml() {
        return format == Format.XML;
    }

    boolean isXml(TreeNode node) {
        return (hasPrevious() && isOfPrevious(node) ? previousFormat : format) == Format.XML && !node.isEmbedded;
    }

    /** Returns the JSON value that a node's text is, or null. It is read when it is first asked for. */
    @Nullable
    TreeNode jsonIn(TreeNode holder) {
        if (holder.hasValue() && entered.add(holder)) {
            open = holder;
            reader.readIfJson(holder.text.get(), this);
        }
        return embedded.get(holder);
    }

    /** Adds the nodes that one step of a filter's path reaches. An array is reached along with its items. */
    void step(TreeNode parent, Step step, List<TreeNode> reached) {
        List<TreeNode> children =
                step.kind() == NodeKind.JSON ? Stream.ofNullable(jsonIn(parent)).toList() : parent.members();
        int rank = 0;
        for (TreeNode child : children) {
            if (child.kind != step.kind() || (step.name() != null && !child.name.equals(step.name()))) {
                continue;
            }
            if (!isXml(child)) {
                pick(child, step.indexes(), reached);
            } else if (step.indexes().isEmpty() || step.indexes().equals(List.of(rank++))) {
                reached.add(child);
            }
        }
    }

    /** Returns the root element, or the JSON object. */
    TreeNode body() {
        return document.children.get(0);
    }

    /** Returns the prefix that the message itself gives a namespace, or null. It is only a suggestion. */
    @Nullable
    String prefixOf(String namespace) {
        Matcher binding = Pattern.compile("xmlns:([\\w-]{1,20})=[\"']" + Pattern.quote(namespace) + "[\"']")
                .matcher(new String(payload.bytes(), StandardCharsets.ISO_8859_1));
        return binding.find() ? binding.group(1) : null;
    }

    @Override
    public void begin(Format found) {
        format = found;
    }

    @Override
    public boolean startElement(String namespace, String name) {
        open = add(NodeKind.ELEMENT, namespace, name, Seen.Type.TEXT);
        elements.add(open);
        beforeTag();
        tags.startElement(name);
        starts.push(new Start(text.length(), spacedText.length()));
        return true;
    }

    @Override
    public boolean attribute(String namespace, String name) {
        attributeNamespace = namespace;
        key = name;
        return true;
    }

    @Override
    public void attributeValue(String value) {
        add(NodeKind.ATTRIBUTE, attributeNamespace, key, Seen.Type.TEXT).text = () -> value;
    }

    @Override
    public boolean wantsText() {
        return true;
    }

    @Override
    public void text(char[] characters, int start, int length) {
        text.append(characters, start, length);
        if (afterTag && length > 0) {
            spacedText.append(tags.isSeam() ? Folding.RAW_SEAM : ' ');
            afterTag = false;
        }
        spacedText.append(characters, start, length);
    }

    @Override
    public void textBreak() {}

    @Override
    public void endElement() {
        Start start = starts.pop();
        int end = text.length();
        int spacedEnd = spacedText.length();
        open.text = () -> text.substring(start.text(), end);
        open.spacedText = () -> spacedText.substring(start.spacedText(), spacedEnd);
        beforeTag();
        tags.endElement();
        Map<String, TreeNode> latest = new HashMap<>();
        for (TreeNode child : open.children) {
            TreeNode before = child.kind == NodeKind.ELEMENT ? latest.put(child.name, child) : null;
            if (before != null) {
                before.index = Math.max(before.index, 0);
                child.index = before.index + 1;
            }
        }
        close();
    }

    @Override
    public boolean key(String name) {
        key = name;
        return json.key(name);
    }

    @Override
    public void startObject() {
        json.startObject();
        starts.push(new Start(json.length() - 1, 0));
        open = addJson(Seen.Type.OBJECT);
    }

    @Override
    public void endObject() {
        json.endObject();
        int start = starts.pop().text();
        int end = json.length();
        open.text = () -> json.between(start, end);
        close();
    }

    @Override
    public void startArray() {
        json.startArray();
        open = addJson(Seen.Type.ARRAY);
    }

    @Override
    public void endArray() {
        json.endArray();
        close();
    }

    @Override
    public void scalar(Scalar type, char[] characters, int start, int length) {
        json.scalar(type, characters, start, length);
        String value = new String(characters, start, length);
        TreeNode node = addJson(
                switch (type) {
                    case STRING -> Seen.Type.TEXT;
                    case NUMBER -> Seen.Type.NUMBER;
                    case BOOLEAN -> Seen.Type.BOOLEAN;
                    case NULL -> Seen.Type.NULL;
                });
        node.text = () -> value;
    }

    private static void pick(TreeNode child, List<Integer> indexes, List<TreeNode> reached) {
        if (indexes.isEmpty()) {
            reached.add(child);
            if (child.isArray()) {
                child.children.forEach(item -> pick(item, indexes, reached));
            }
        } else if (child.isArray() && indexes.get(0) < child.children.size()) {
            pick(child.children.get(indexes.get(0)), indexes.subList(1, indexes.size()), reached);
        }
    }

    private void beforeTag() {
        if (!afterTag) {
            tags.restart();
        }
        afterTag = true;
    }

    private TreeNode addJson(Seen.Type type) {
        if (open.isArray()) {
            TreeNode item = add(open.kind, "", open.name, type);
            item.index = open.children.size() - 1;
            return item;
        } else if (entered.contains(open)) {
            TreeNode root = add(NodeKind.JSON, "", "", type);
            embedded.put(open, root);
            return root;
        }
        return key.startsWith("@")
                ? add(NodeKind.ATTRIBUTE, "", key.substring(1), type)
                : add(NodeKind.ELEMENT, "", key, type);
    }

    private TreeNode add(NodeKind kind, String namespace, String name, Seen.Type type) {
        if (++size > MAX_NODES) {
            throw new Effort.Exhausted();
        }
        return new TreeNode(open, kind, namespace, name, type);
    }

    private void close() {
        open = Objects.requireNonNull(open.parent);
    }
}
