package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.ConditionLimits.Budget;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.variables.Context;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import net.sf.saxon.expr.XPathContext;
import net.sf.saxon.expr.elab.PullEvaluator;
import net.sf.saxon.ma.arrays.SimpleArrayItem;
import net.sf.saxon.om.GroundedValue;
import net.sf.saxon.om.Item;
import net.sf.saxon.om.NodeInfo;
import net.sf.saxon.om.SequenceIterator;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.tree.iter.ManualIterator;
import net.sf.saxon.type.Type;
import net.sf.saxon.value.AtomicValue;
import net.sf.saxon.value.BooleanValue;
import net.sf.saxon.value.NumericValue;
import net.sf.saxon.value.SequenceExtent;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates pieces of one expression anywhere in one XML message, for explanations. Each piece is sandboxed and metered
 * as a subscription is, and may throw {@link InvalidCondition} or {@link EvaluationFailure}. Not thread-safe.
 */
public final class Probe {
    private static final int ITEMS_KEPT = 10_000;

    private final ConditionLimits limits;
    private final Definition whole;
    private final MessageTree message;
    private final Instant now;
    private final Set<String> names;
    private final Map<String, Piece> pieces = new HashMap<>();
    private final Map<Item, Integer> ordinals = new HashMap<>();
    private final NodeInfo document;

    private record Piece(Query query, PullEvaluator items) {}

    /** Opens probes, and loads Saxon only for the first. Thread-safe. */
    public static final class Factory {
        private static final Duration TIME_FOR_EACH_PIECE = Duration.ofSeconds(2);

        private final ConditionLimits limits;
        private final ReadLimits messages;
        private @Nullable Sandboxes sandboxes;

        public Factory(ConditionLimits limits, ReadLimits messages) {
            Budget budget = limits.budget();
            this.limits = limits.withBudget(new Budget(
                    budget.steps(), budget.bytes(), Collections.min(List.of(budget.time(), TIME_FOR_EACH_PIECE))));
            this.messages = messages;
        }

        /** Takes the names that the whole reads from the context, since a piece cannot tell them from its own. */
        public synchronized Probe open(
                Definition whole, Payload message, Instant now, Set<String> names, Context context) {
            if (sandboxes == null) {
                sandboxes = new Sandboxes(messages, Sandboxes.NAME_BYTES);
            }
            return new Probe(limits, whole, new MessageTree(sandboxes.current(), message).reading(context), now, names);
        }
    }

    /** An item of a result. */
    public static final class Found {
        private final Item item;

        private Found(Item item) {
            this.item = item;
        }

        public boolean isNode() {
            return item instanceof NodeInfo;
        }

        public boolean isNumber() {
            return item instanceof NumericValue;
        }

        public boolean isBoolean() {
            return item instanceof BooleanValue;
        }

        public String text() {
            return isNode() || item instanceof AtomicValue ? item.getStringValue() : item.toShortString();
        }

        /** Returns the step from a node's element to the node, or {@code ""} for an element or the document. */
        public String lastStep() {
            NodeInfo node = (NodeInfo) item;
            return switch (node.getNodeKind()) {
                case Type.ATTRIBUTE -> "@" + node.getLocalPart();
                case Type.TEXT -> "text()";
                case Type.ELEMENT, Type.DOCUMENT -> "";
                default -> "node()";
            };
        }
    }

    /** The first items of a result, and how many there are in all. */
    public record Items(List<Found> first, int count) {}

    /** The context item, and the variables in scope, named with their {@code $}. */
    public record Focus(Found item, Map<String, List<Found>> variables) {
        public Focus at(Found other) {
            return new Focus(other, variables);
        }

        public Focus with(String variable, List<Found> value) {
            Map<String, List<Found>> more = new TreeMap<>(variables);
            more.put(variable, value);
            return new Focus(item, more);
        }
    }

    private Probe(ConditionLimits limits, Definition whole, MessageTree message, Instant now, Set<String> names) {
        this.names = names;
        this.limits = limits;
        this.whole = whole;
        this.message = message;
        this.now = now;
        // The tree must be built after Saxon has met the URIs that the pieces will name.
        compile(whole.language() == Language.XPATH ? whole.text() : "1");
        document = message.document();
    }

    public Focus document() {
        return new Focus(new Found(document), Map.of());
    }

    public boolean holds(String expression, Focus focus) {
        Piece piece = piece(expression, focus);
        return Errors.evaluating(limits.budget(), () -> piece.query().truth().eval(context(piece, focus)));
    }

    public Items items(String expression, Focus focus) {
        Piece piece = piece(expression, focus);
        return Errors.evaluating(limits.budget(), () -> {
            SequenceIterator items = piece.items().iterate(context(piece, focus));
            List<Found> first = new ArrayList<>();
            int count = 0;
            long bytes = 0;
            for (Item item = items.next(); item != null; item = items.next()) {
                if (count++ < ITEMS_KEPT) {
                    bytes = Meter.running().fit(bytes + Meter.running().handle(item));
                    first.add(new Found(item));
                }
            }
            return new Items(first, count);
        });
    }

    /** Returns the place in document order, from 0, of the element that is or holds the node; -1 if there is none. */
    public int elementOf(Found found) {
        if (ordinals.isEmpty()) {
            SequenceIterator nodes = document.iterateDescendantAxis(null);
            for (Item node = nodes.next(); node != null; node = nodes.next()) {
                if (((NodeInfo) node).getNodeKind() == Type.ELEMENT) {
                    ordinals.put(node, ordinals.size());
                }
            }
        }
        NodeInfo node = (NodeInfo) found.item;
        return ordinals.getOrDefault(node.getNodeKind() == Type.ELEMENT ? node : node.getParent(), -1);
    }

    /** The variables in scope come in with the context item, as members of an array. */
    private Piece piece(String expression, Focus focus) {
        StringBuilder text = new StringBuilder();
        int member = 2;
        for (String variable : focus.variables().keySet()) {
            text.append("let ")
                    .append(variable)
                    .append(" := ?")
                    .append(member++)
                    .append(" return ");
        }
        return compile(text.isEmpty() ? expression : text + "?1 ! (" + expression + ")");
    }

    private Piece compile(String text) {
        return pieces.computeIfAbsent(text, absent -> {
            Definition piece = whole.restated(Language.XPATH, text);
            XPathCompiler compiler = new XPathCompiler(message.sandbox(), piece, limits, names::contains);
            return new Piece(compiler.compile(), compiler.items());
        });
    }

    private XPathContext context(Piece piece, Focus focus) throws XPathException {
        List<GroundedValue> members = new ArrayList<>(List.of(focus.item().item));
        focus.variables()
                .values()
                .forEach(value -> members.add(SequenceExtent.makeSequenceExtent(
                        value.stream().map(found -> found.item).toList())));
        XPathContext context = piece.query().context(message, document, now);
        context.setCurrentIterator(
                new ManualIterator(members.size() == 1 ? focus.item().item : new SimpleArrayItem(members)));
        return context;
    }
}
