package dev.tamis.engine.transform;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.condition.TapeTransform;
import dev.tamis.engine.language.Spending;
import dev.tamis.engine.tape.XmlText;
import dev.tamis.engine.transform.Template.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Evaluates a template for one message, and writes each item straight out as text, with no tree in between. */
final class Construction {
    /** The query has met what is an error, or nearly always one. */
    static final class NeedsSaxon extends RuntimeException {
        NeedsSaxon() {
            super(null, null, false, false);
        }
    }

    /** Where the items of an expression go. */
    private enum Target {
        RESULT,
        ELEMENT,
        ATTRIBUTE
    }

    private final TapeTransform.Nodes nodes;
    private final Spending account;
    private final IntArrayList variables;
    private final List<String> items = new ArrayList<>();
    private final StringBuilder out = new StringBuilder();
    private int charged;

    /** The names of the attributes in the start tag just written, or null once the element has content or has ended. */
    private @Nullable List<String> openTag;

    /** Whether the last item of this enclosed expression was an atomic value, so that another needs a blank. */
    private boolean afterAtom;

    Construction(TapeTransform.Nodes nodes, Spending account) {
        this.nodes = nodes;
        this.account = account;
        this.variables = IntArrayList.from(nodes.document());
    }

    List<String> items(Template whole) {
        write(whole, Target.RESULT);
        return List.copyOf(items);
    }

    private void write(Template template, Target target) {
        account.step(1);
        if (template instanceof Nodes path) {
            IntArrayList found = find(path);
            for (int i = 0; i < found.size(); i++) {
                node(found.get(i), Objects.requireNonNull(path.last()), target);
            }
        } else if (template instanceof Template.Each each) {
            IntArrayList found = find(each.source());
            for (int i = 0; i < found.size(); i++) {
                variables.add(found.get(i));
                write(each.body(), target);
                variables.removeLast();
            }
        } else if (template instanceof Template.If choice) {
            write(allFound(choice.tests()) ? choice.then() : choice.otherwise(), target);
        } else if (template instanceof Template.Sequence sequence) {
            sequence.parts().forEach(part -> write(part, target));
        } else if (template instanceof Template.Text text) {
            atom(text.text(), target);
        } else if (template instanceof Template.Call call) {
            call(call, target);
        } else if (template instanceof Template.Element element) {
            element(element);
            ended(target);
        }
    }

    private boolean allFound(List<Nodes> tests) {
        for (Nodes test : tests) {
            if (find(test).isEmpty()) {
                return false;
            }
        }
        return true;
    }

    private IntArrayList find(Nodes path) {
        IntArrayList found = IntArrayList.from(variables.get(path.variable()));
        for (int i = 0; i < path.fetches().size() && !found.isEmpty(); i++) {
            found = nodes.fetch(path.fetches().get(i), found);
            if (found == null) {
                throw new NeedsSaxon();
            }
            account.step(1 + found.size());
            account.fit((long) Integer.BYTES * found.size());
        }
        return found;
    }

    private void call(Template.Call call, Target target) {
        IntArrayList found = find(call.argument());
        if (call.function() == Template.Function.COUNT) {
            atom(Integer.toString(found.size()), target);
        } else if (call.function() == Template.Function.DATA || found.size() == 1) {
            for (int i = 0; i < found.size(); i++) {
                atom(nodes.value(found.get(i)), target);
            }
        } else if (found.isEmpty()) {
            atom("", target);
        } else {
            throw new NeedsSaxon();
        }
    }

    private void atom(String text, Target target) {
        if (afterAtom && target != Target.RESULT) {
            text(" ", target);
        }
        text(text, target);
        ended(target);
        afterAtom = true;
    }

    private void node(int node, Step step, Target target) {
        if (target == Target.ATTRIBUTE) {
            atom(nodes.value(node), target);
            return;
        } else if (step.kind() == NodeKind.ELEMENT) {
            nodes.copy(node, content());
        } else if (step.kind() == NodeKind.ATTRIBUTE && target == Target.ELEMENT) {
            attributeName(Objects.requireNonNull(step.name()));
            XmlText.value(nodes.value(node), out);
        } else {
            text(nodes.value(node), target);
        }
        ended(target);
    }

    private void element(Template.Element element) {
        content().append('<').append(element.name());
        openTag = new ArrayList<>();
        for (Template.Attribute attribute : element.attributes()) {
            attributeName(attribute.name());
            out.append("=\"");
            parts(attribute.value(), Target.ATTRIBUTE);
            out.append('"');
        }
        parts(element.content(), Target.ELEMENT);
        if (openTag == null) {
            out.append("</").append(element.name()).append('>');
        } else {
            out.append("/>");
            openTag = null;
        }
    }

    private void parts(List<Template> parts, Target target) {
        for (Template part : parts) {
            afterAtom = false;
            write(part, target);
        }
    }

    private void attributeName(String name) {
        if (openTag == null || openTag.contains(name)) {
            throw new NeedsSaxon();
        }
        openTag.add(name);
        out.append(' ').append(name);
    }

    private void text(String text, Target target) {
        if (target == Target.RESULT) {
            out.append(text);
        } else if (!text.isEmpty()) {
            XmlText.escape(text, target == Target.ATTRIBUTE, target == Target.ATTRIBUTE ? out : content());
        }
    }

    private StringBuilder content() {
        if (openTag != null) {
            openTag = null;
            out.append('>');
        }
        return out;
    }

    /** Charges for an item that has been written. */
    private void ended(Target target) {
        afterAtom = false;
        account.write(out.length() - charged);
        if (target == Target.RESULT) {
            account.writeItem();
            items.add(out.toString());
            out.setLength(0);
        }
        charged = out.length();
    }
}
