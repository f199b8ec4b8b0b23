package dev.tamis.engine.language.xpath;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.condition.Step.Axis;
import dev.tamis.engine.language.BeyondSubset;
import dev.tamis.engine.language.Namespaces;
import org.jspecify.annotations.Nullable;

/** Parses the axis and the node test of a step. */
final class NodeTests {
    private final Cursor in;
    private final Namespaces namespaces;

    NodeTests(Cursor in, Namespaces namespaces) {
        this.in = in;
        this.namespaces = namespaces;
    }

    String axis() {
        if (in.take("@")) {
            return "attribute";
        } else if (in.atName()) {
            int start = in.offset();
            String name = in.name();
            in.skipBlanks();
            if (in.take("::")) {
                return name;
            }
            in.backTo(start);
        }
        return "child";
    }

    Step nodeTest(Axis axis, NodeKind kind) {
        if (kind == NodeKind.ELEMENT && in.take("text()")) {
            return new Step(axis, NodeKind.TEXT, null, null);
        }
        Step step = nameTest(axis, kind);
        in.skipBlanks();
        return step;
    }

    private Step nameTest(Axis axis, NodeKind kind) {
        if (in.takeJoined("*")) {
            return new Step(axis, kind, null, in.takeJoined(":") ? in.name() : null);
        } else if (in.takeJoined("Q{")) {
            return new Step(axis, kind, in.bracedUri(), nameOrAny());
        }
        String name = in.name();
        if (!in.takeJoined(":")) {
            return new Step(axis, kind, kind == NodeKind.ELEMENT ? namespaces.ofElements() : "", name);
        }
        String uri = namespaces.uri(name);
        if (uri == null) {
            throw new BeyondSubset();
        }
        return new Step(axis, kind, uri, nameOrAny());
    }

    private @Nullable String nameOrAny() {
        return in.takeJoined("*") ? null : in.name();
    }
}
