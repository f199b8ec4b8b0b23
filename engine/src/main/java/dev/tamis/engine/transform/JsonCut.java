package dev.tamis.engine.transform;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.language.Spending;
import dev.tamis.engine.transform.JsonOutline.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Writes the values that paths reach, in the message's order, with the objects and arrays that lead to them. */
final class JsonCut {
    private final JsonOutline outline;
    private final Spending account;
    private final StringBuilder out = new StringBuilder();

    JsonCut(JsonOutline outline, Spending account) {
        this.outline = outline;
        this.account = account;
    }

    String of(SelectedPaths wanted) {
        String cut = write(outline.root(), List.of(wanted)) ? out.toString() : "{}";
        account.write(cut.length());
        return cut;
    }

    /** Returns whether anything within the value is wanted. If not, the caller takes back what was written. */
    private boolean write(Node value, List<SelectedPaths> asked) {
        for (SelectedPaths wanted : asked) {
            if (wanted.whole()) {
                out.append(outline.text(), value.start, value.end);
                return true;
            }
        }
        boolean isArray = outline.isArray(value);
        int start = out.append(isArray ? '[' : '{').length();
        for (int i = 0; i < value.children.size(); i++) {
            Node child = value.children.get(i);
            account.step(asked.size());
            List<SelectedPaths> within = isArray ? ofItem(asked, i) : ofMember(asked, child);
            if (!within.isEmpty()) {
                int before = out.length();
                out.append(before > start ? "," : "").append(outline.text(), child.keyStart, child.start);
                if (!write(child, within)) {
                    out.setLength(before);
                }
            }
        }
        return out.append(isArray ? ']' : '}').length() > start + 1;
    }

    private static List<SelectedPaths> ofMember(List<SelectedPaths> asked, Node member) {
        String key = Objects.requireNonNull(member.key);
        Object[] steps = {key, key.startsWith("@") ? NodeKind.ATTRIBUTE : NodeKind.ELEMENT};
        List<SelectedPaths> within = new ArrayList<>();
        for (SelectedPaths wanted : asked) {
            for (Object step : steps) {
                SelectedPaths next = wanted.keys().get(step);
                if (next != null) {
                    within.add(next);
                }
            }
        }
        return within;
    }

    private static List<SelectedPaths> ofItem(List<SelectedPaths> asked, int index) {
        List<SelectedPaths> within = new ArrayList<>();
        for (SelectedPaths wanted : asked) {
            SelectedPaths next = wanted.indexes().get(index);
            if (next != null) {
                within.add(next);
            }
            if (!wanted.keys().isEmpty()) {
                within.add(wanted.ofItems());
            }
        }
        return within;
    }
}
