package dev.tamis.engine.paths;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Step;
import java.util.HashSet;
import java.util.Set;

/**
 * What is left off the tape, so that a message that is too large for it can still be matched. It goes by path: only the
 * subscriptions that read a path which was shed go without an answer.
 */
public final class Shedding {
    private final Set<PathNode> crowded = new HashSet<>();
    private final Set<PathNode> unread = new HashSet<>();
    private final Set<String> eventKeys = new HashSet<>();
    private boolean everything;

    /** Keeps none of the path's nodes. Each still gives its terms and numbers as it passes. */
    public void dropNodes(PathNode path) {
        crowded.add(path);
    }

    /** Reads none of the path's values. */
    public void dropValues(PathNode path) {
        unread.add(path);
    }

    /** Hides a key, with all that is in it, from event patterns. */
    public void dropEventKey(String key) {
        eventKeys.add(key);
    }

    /** Leaves no more than whether each path reaches a node. */
    public void dropEverything() {
        everything = true;
    }

    public boolean isEverything() {
        return everything;
    }

    /** Returns how many paths and keys have been shed. */
    public int size() {
        return crowded.size() + unread.size() + eventKeys.size();
    }

    public boolean showsEventKey(String key) {
        return !everything && !eventKeys.contains(key);
    }

    /** Returns whether it is known if the path reaches a node. */
    public boolean sees(PathNode path, PathNfa nfa) {
        boolean hidden = everything;
        PathNode node = path;
        for (; node.parent != null; node = node.parent) {
            Step step = nfa.edgeTo(node).step;
            if (step.kind() == NodeKind.JSON && keeps(node.parent).compareTo(Need.VALUE) < 0) {
                return false;
            }
            String name = step.name();
            hidden |= name == null ? !eventKeys.isEmpty() : eventKeys.contains(name);
        }
        return !hidden || node != nfa.root(PathOrigin.EVENT);
    }

    /** Returns whether the path's values become terms and numbers. */
    public boolean reads(PathNode path) {
        return !everything && !unread.contains(path);
    }

    /** Returns the most that the tape has of the path's nodes. */
    public Need keeps(PathNode path) {
        return everything || crowded.contains(path) ? Need.NOTHING : reads(path) ? Need.MARKUP : Need.NODE;
    }
}
