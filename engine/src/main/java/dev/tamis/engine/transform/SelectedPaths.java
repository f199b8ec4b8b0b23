package dev.tamis.engine.transform;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.table.Copies;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What some paths ask of a JSON value, as a tree of their steps.
 *
 * @param whole whether a path ends here
 * @param keys what is asked under each key, of this object or of the objects in this array; a {@link NodeKind} stands for
 *     every key of that kind
 * @param indexes what is asked of single items, if this is an array
 */
record SelectedPaths(boolean whole, Map<Object, SelectedPaths> keys, Map<Integer, SelectedPaths> indexes) {
    private static final SelectedPaths WHOLE = new SelectedPaths(true, Map.of(), Map.of());

    static SelectedPaths of(Collection<Path> paths) {
        List<List<Object>> routes = new ArrayList<>();
        for (Path path : paths) {
            List<Object> route = new ArrayList<>();
            for (Step step : path.steps()) {
                route.add(
                        step.name() == null
                                ? step.kind()
                                : (step.kind() == NodeKind.ATTRIBUTE ? "@" : "") + step.name());
                route.addAll(step.indexes());
            }
            routes.add(route);
        }
        return below(routes, 0);
    }

    /** Takes the routes, of keys and indexes, that agree up to that depth. */
    private static SelectedPaths below(List<List<Object>> routes, int depth) {
        if (routes.stream().anyMatch(route -> route.size() == depth)) {
            return WHOLE;
        }
        Map<Object, SelectedPaths> keys = new HashMap<>();
        Map<Integer, SelectedPaths> indexes = new HashMap<>();
        routes.stream()
                .collect(Collectors.groupingBy(route -> route.get(depth)))
                .forEach((step, agreeing) -> {
                    if (step instanceof Integer index) {
                        indexes.put(index, below(agreeing, depth + 1));
                    } else {
                        keys.put(step, below(agreeing, depth + 1));
                    }
                });
        return new SelectedPaths(false, Copies.map(keys), Copies.map(indexes));
    }

    /** Returns what is asked of every item of an array here. */
    SelectedPaths ofItems() {
        return indexes.isEmpty() ? this : new SelectedPaths(false, keys, Map.of());
    }
}
