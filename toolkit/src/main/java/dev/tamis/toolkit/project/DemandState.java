package dev.tamis.toolkit.project;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.tamis.toolkit.demand.PathDemand;
import dev.tamis.toolkit.demand.PathDemand.Kind;
import dev.tamis.toolkit.demand.PathDemand.Use;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is wanted of the elements that some paths reach together: a state of the {@link DemandAutomaton}. */
final class DemandState {
    /** The paths that can go on from here. */
    final List<PathDemand> paths;

    /** How much is used of the element, or of an ancestor whose value or whole includes it. */
    final Use use;

    /** The places of children, by their names' labels. */
    final LongObjectHashMap<DemandState> children = new LongObjectHashMap<>();

    /** Whether the element is kept even if nothing in it is. */
    final boolean isKept;

    final boolean keepsText;

    /** Whether text nodes are seen one by one, and so must not run together. */
    final boolean partsText;

    final boolean keepsRemarks;

    /** Whether nothing between the element's tags can be wanted. */
    final boolean isDeadEnd;

    private final List<PathDemand.Test> attributes = new ArrayList<>();

    DemandState(Set<PathDemand> paths, Use inherited) {
        this.paths = List.copyOf(paths);
        Use most = Use.NONE;
        Set<Kind> kinds = EnumSet.noneOf(Kind.class);
        for (PathDemand path : paths) {
            most = path.use().compareTo(most) > 0 ? path.use() : most;
            if (path.test().kind() == Kind.BELOW) {
                kinds.addAll(
                        path.use() == Use.NONE ? List.of(Kind.ELEMENT) : List.of(Kind.ELEMENT, Kind.TEXT, Kind.REMARK));
            }
            for (PathDemand next : path.next()) {
                kinds.add(next.test().kind());
                if (next.test().kind() == Kind.ATTRIBUTE) {
                    attributes.add(next.test());
                }
            }
        }
        use = inherited.compareTo(most) > 0 ? inherited : most;
        isKept = most != Use.NONE || use == Use.WHOLE;
        partsText = kinds.contains(Kind.TEXT);
        keepsText = partsText || use.compareTo(Use.VALUE) >= 0;
        keepsRemarks = kinds.contains(Kind.REMARK) || use == Use.WHOLE;
        isDeadEnd = !keepsText && !keepsRemarks && !kinds.contains(Kind.ELEMENT);
    }

    boolean keepsAttributes() {
        return use == Use.WHOLE || !attributes.isEmpty();
    }

    boolean keepsAttribute(@Nullable String namespace, String name) {
        for (PathDemand.Test test : attributes) {
            if ((test.name() == null || test.name().equals(name))
                    && (test.namespace() == null || test.namespace().equals(namespace == null ? "" : namespace))) {
                return true;
            }
        }
        return use == Use.WHOLE;
    }
}
