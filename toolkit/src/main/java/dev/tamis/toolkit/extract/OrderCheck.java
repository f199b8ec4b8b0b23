package dev.tamis.toolkit.extract;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.read.XmlStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** Follows one document through a DTD's content models, to tell what can still come. It refuses what may not. */
final class OrderCheck {
    /** A point among one element's children. There are no more of these than a deterministic model has names. */
    private final class Point {
        final @Nullable ContentModel model;
        final BitSet positions;
        final Map<String, Point> next = new HashMap<>();
        /** The searches that a later child can fit, and those that it or a descendant of it can. */
        final BitSet children;

        final BitSet descendants;

        Point(@Nullable ContentModel model, BitSet positions) {
            this.model = model;
            this.positions = positions;
            Set<String> later = model == null ? null : model.later(positions);
            children = fitting(later);
            descendants = fitting(later == null ? null : order.withDescendants(later));
        }
    }

    private record Key(ContentModel model, BitSet positions) {}

    private final ElementOrder order;
    private final List<Rule.Search> searches;
    private final XmlStream xml;
    private final Map<Key, Point> points = new HashMap<>();
    private final Map<ContentModel, Point> starts = new HashMap<>();
    private final Point anywhere;
    // The document node, and then the open elements.
    private final List<Point> open = new ArrayList<>();
    private final List<String> names = new ArrayList<>();

    OrderCheck(ElementOrder order, List<Rule.Search> searches, XmlStream xml) {
        this.order = order;
        this.searches = searches;
        this.xml = xml;
        anywhere = new Point(null, ContentModel.start());
        open.add(anywhere);
        names.add("");
    }

    /** Takes the current start tag, or throws {@link MalformedInput}. */
    void open() {
        XMLStreamReader element = xml.event();
        String prefix = element.getPrefix();
        String name =
                prefix == null || prefix.isEmpty() ? element.getLocalName() : prefix + ":" + element.getLocalName();
        int top = open.size() - 1;
        Point parent = open.get(top);
        if (parent.model != null) {
            Point next = parent.next.get(name);
            open.set(top, next != null ? next : learn(parent, parent.model, name));
        }
        ContentModel model = order.of(name);
        open.add(
                model == null
                        ? anywhere
                        : starts.computeIfAbsent(model, first -> new Point(first, ContentModel.start())));
        names.add(name);
    }

    void close() {
        open.remove(open.size() - 1);
        names.remove(names.size() - 1);
    }

    /** Returns whether the open node at that depth may yet get a child, or a descendant, that fits the search. */
    boolean mayStillBring(Rule.Search search, int depth, boolean anyDepth) {
        if (!anyDepth) {
            return open.get(depth).children.get(search.id());
        }
        for (int i = depth; i < open.size(); i++) {
            if (open.get(i).descendants.get(search.id())) {
                return true;
            }
        }
        return false;
    }

    private Point learn(Point from, ContentModel model, String name) {
        BitSet positions = model.after(from.positions, name);
        if (positions.isEmpty()) {
            String reason =
                    "the DTD does not allow <%s> here: it declares <%s> as %s, so the results so far may be wrong";
            throw xml.refusal(reason.formatted(name, names.get(names.size() - 1), model.text()), false);
        }
        Point next = points.computeIfAbsent(new Key(model, positions), key -> new Point(model, positions));
        from.next.put(name, next);
        return next;
    }

    /** Only elements are checked against the DTD, and only by name, so nothing else is ever ruled out. */
    private BitSet fitting(@Nullable Set<String> possible) {
        BitSet fitting = new BitSet();
        for (Rule.Search search : searches) {
            Step step = search.step();
            fitting.set(
                    search.id(),
                    possible == null
                            || step.kind() != NodeKind.ELEMENT
                            || possible.stream()
                                    .anyMatch(name -> step.name() == null
                                            || step.name().equals(name.substring(name.indexOf(':') + 1))));
        }
        return fitting;
    }
}
