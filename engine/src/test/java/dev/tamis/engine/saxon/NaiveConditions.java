package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.WholeMessage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.w3c.dom.Node;

/** Evaluates on a DOM the conditions that XPath compiles to, by their definitions. */
record NaiveConditions(Node document, WholeMessage message) {
    private static final class SeveralNodes extends RuntimeException {}

    boolean holds(Condition condition, Node at) {
        if (condition instanceof Condition.And and) {
            return and.parts().stream().allMatch(part -> holds(part, at));
        } else if (condition instanceof Condition.Or or) {
            return or.parts().stream().anyMatch(part -> holds(part, at));
        } else if (condition instanceof Condition.Not not) {
            return !holds(not.part(), at);
        } else if (condition instanceof Condition.Some some) {
            return reach(some.path(), at).stream().anyMatch(node -> holds(some.then(), node));
        } else if (condition instanceof Condition.Sole sole) {
            if (reach(sole.path(), at).size() > 1) {
                throw new SeveralNodes();
            }
            return holds(new Condition.Some(sole.path(), sole.then()), at);
        } else if (condition instanceof Condition.Ranked ranked) {
            return holds(ranked, at);
        } else if (condition instanceof Condition.Passes passes) {
            return passes(passes.test(), at.getTextContent());
        } else if (condition instanceof Condition.Delegated delegated) {
            return delegated.evaluator().holds(message);
        } else if (condition instanceof Condition.Fallback fallback) {
            try {
                return holds(fallback.usual(), at);
            } catch (SeveralNodes e) {
                return fallback.otherwise().holds(message);
            }
        }
        return (Condition.Constant) condition == Condition.Constant.TRUE;
    }

    private boolean holds(Condition.Ranked ranked, Node at) {
        List<Node> kept = step(ranked.step(), at).stream()
                .filter(node -> holds(ranked.filter(), node))
                .toList();
        for (Node node : kept) {
            List<Node> siblings = kept.stream()
                    .filter(other -> other.getParentNode() == node.getParentNode())
                    .toList();
            int rank = siblings.indexOf(node) + (ranked.first() < 0 ? -siblings.size() : 1);
            if (rank >= ranked.first() && rank <= ranked.last() && holds(ranked.then(), node)) {
                return true;
            }
        }
        return false;
    }

    private List<Node> reach(Path path, Node at) {
        List<Node> nodes = List.of(path.origin() == PathOrigin.HERE ? at : document);
        for (Step step : path.steps()) {
            nodes = nodes.stream()
                    .flatMap(node -> step(step, node).stream())
                    .distinct()
                    .toList();
        }
        return nodes;
    }

    private static List<Node> step(Step step, Node from) {
        List<Node> found = new ArrayList<>();
        for (int i = 0; from.hasAttributes() && i < from.getAttributes().getLength(); i++) {
            found.add(from.getAttributes().item(i));
        }
        Node first = from.getNodeType() == Node.ATTRIBUTE_NODE ? null : from.getFirstChild();
        for (Node child = first; child != null; child = child.getNextSibling()) {
            found.add(child);
            if (step.axis() == Step.Axis.DESCENDANT) {
                found.addAll(step(step, child));
            }
        }
        found.removeIf(node -> !fits(step, node));
        return found;
    }

    private static boolean fits(Step step, Node node) {
        short type = switch (step.kind()) {
            case ELEMENT -> Node.ELEMENT_NODE;
            case ATTRIBUTE -> Node.ATTRIBUTE_NODE;
            default -> Node.TEXT_NODE;
        };
        String uri = Objects.requireNonNullElse(node.getNamespaceURI(), "");
        return node.getNodeType() == type
                && !node.getNodeName().startsWith("xmlns")
                && (step.namespace() == null || step.namespace().equals(uri))
                && (step.name() == null || step.name().equals(node.getLocalName()));
    }

    private static boolean passes(ValueTest test, String value) {
        if (test instanceof ValueTest.TextIn in) {
            return in.texts().contains(read((TextReading) in.reading(), value));
        } else if (test instanceof ValueTest.TextRange range) {
            return range.interval().contains(read(range.reading(), value), Comparator.naturalOrder());
        } else if (test instanceof ValueTest.Substring substring) {
            String text = read(substring.reading(), value);
            return switch (substring.place()) {
                case START -> text.startsWith(substring.part());
                case END -> text.endsWith(substring.part());
                case ANYWHERE -> text.contains(substring.part());
            };
        } else if (!value.strip().matches("NaN|[-+]?(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d+)?")) {
            return false;
        }
        double number = Double.parseDouble(value);
        return test instanceof ValueTest.DoubleRange range
                ? number >= range.low() && number <= range.high()
                : number != ((ValueTest.DoubleOtherThan) test).number();
    }

    private static String read(TextReading reading, String value) {
        return reading == TextReading.STRING ? value : value.strip().replaceAll("\\s+", " ");
    }
}
