package dev.tamis.toolkit.project;

import com.carrotsearch.hppc.ObjectIntHashMap;
import dev.tamis.toolkit.demand.PathDemand;
import dev.tamis.toolkit.demand.PathDemand.Kind;
import dev.tamis.toolkit.demand.PathDemand.Use;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A tree of demands as an automaton over element names, made deterministic as a document calls for it. Names are
 * labelled, and all that no path mentions share one label, so a document's own names grow nothing. It serves one run.
 */
final class DemandAutomaton {
    static final int UNMENTIONED = 0;
    /** The label of a namespace that has not been resolved, and so may be any. */
    static final int ANY_NAMESPACE = -1;

    /** With this many moves known, all are forgotten and learned anew. */
    private static final int MOST_MOVES = 20_000;

    private record Key(Set<PathDemand> paths, Use inherited) {}

    private final ObjectIntHashMap<String> labels = new ObjectIntHashMap<>();
    private final List<String> mentioned = new ArrayList<>();
    private final Map<Key, DemandState> places = new HashMap<>();
    private final DemandState start;
    private int moves;

    DemandAutomaton(PathDemand document) {
        collectNames(document);
        Set<PathDemand> paths = new HashSet<>();
        enter(document, paths);
        start = new DemandState(paths, Use.NONE);
    }

    /** Returns the place of the document node. */
    DemandState start() {
        return start;
    }

    /** Returns the names and namespaces that have labels, from label 1 on. */
    List<String> mentioned() {
        return mentioned;
    }

    int label(@Nullable String nameOrNamespace) {
        return labels.getOrDefault(nameOrNamespace == null ? "" : nameOrNamespace, UNMENTIONED);
    }

    DemandState child(DemandState parent, int namespace, int name) {
        long move = ((long) namespace << Integer.SIZE) | name;
        DemandState child = parent.children.get(move);
        if (child == null) {
            child = learn(parent, namespace, name);
            parent.children.put(move, child);
        }
        return child;
    }

    private DemandState learn(DemandState parent, int namespace, int name) {
        if (++moves > MOST_MOVES) {
            moves = 0;
            start.children.release();
            places.values().forEach(place -> place.children.release());
            places.clear();
        }
        Set<PathDemand> paths = new HashSet<>();
        for (PathDemand path : parent.use == Use.WHOLE ? List.<PathDemand>of() : parent.paths) {
            if (path.test().kind() == Kind.BELOW) {
                paths.add(path);
            }
            for (PathDemand next : path.next()) {
                if (accepts(next.test(), namespace, name)) {
                    enter(next, paths);
                }
            }
        }
        Key key = new Key(paths, parent.use == Use.NODE ? Use.NONE : parent.use);
        return places.computeIfAbsent(key, unknown -> new DemandState(paths, key.inherited()));
    }

    private boolean accepts(PathDemand.Test test, int namespace, int name) {
        return test.kind() == Kind.ELEMENT
                && (test.name() == null || label(test.name()) == name)
                && (test.namespace() == null || namespace == ANY_NAMESPACE || label(test.namespace()) == namespace);
    }

    private static void enter(PathDemand path, Set<PathDemand> paths) {
        paths.add(path);
        for (PathDemand next : path.next()) {
            if (next.test().kind() == Kind.BELOW) {
                paths.add(next);
            }
        }
    }

    private void collectNames(PathDemand path) {
        if (path.test().kind() == Kind.ELEMENT) {
            mention(path.test().namespace());
            mention(path.test().name());
        }
        path.next().forEach(this::collectNames);
    }

    private void mention(@Nullable String word) {
        if (word != null && labels.putIfAbsent(word, mentioned.size() + 1)) {
            mentioned.add(word);
        }
    }
}
