package dev.tamis.toolkit.demand;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The nodes at one path from the document node, and how much of them is used. Paths share their prefixes.
 *
 * <p>Invariant: the queries give the same answers on any part of a document that holds what is used, with its
 * ancestors. So a path may always stand for more nodes than a query reaches.
 */
public final class PathDemand {
    /** How much of a node is used. Each includes those before it. */
    public enum Use {
        /** It only leads to other nodes. */
        NONE,
        /** Its presence, name and place. */
        NODE,
        /** Its string value. */
        VALUE,
        /** All that it holds. */
        WHOLE
    }

    /** What the last step of a path reaches. */
    public enum Kind {
        DOCUMENT,
        ELEMENT,
        ATTRIBUTE,
        TEXT,
        /** A comment or processing instruction. */
        REMARK,
        /** The node before, and all its descendants: what {@code //} stands for. */
        BELOW
    }

    /** A step. A null namespace or name stands for any. */
    public record Test(
            Kind kind, @Nullable String namespace, @Nullable String name) {
        public static Test any(Kind kind) {
            return new Test(kind, null, null);
        }
    }

    private final @Nullable PathDemand parent;
    private final Test test;
    private final Map<Test, PathDemand> next = new LinkedHashMap<>(2);
    private Use use = Use.NONE;

    private PathDemand(@Nullable PathDemand parent, Test test) {
        this.parent = parent;
        this.test = test;
    }

    /** Returns the root of a new tree, in which nothing is used. */
    public static PathDemand document() {
        return new PathDemand(null, Test.any(Kind.DOCUMENT));
    }

    public Test test() {
        return test;
    }

    public Use use() {
        return use;
    }

    /** Returns the paths that are one step longer. */
    public Collection<PathDemand> next() {
        return next.values();
    }

    public PathDemand then(Test step) {
        return next.computeIfAbsent(step, unknown -> new PathDemand(this, step));
    }

    public PathDemand below() {
        return test.kind() == Kind.BELOW ? this : then(Test.any(Kind.BELOW));
    }

    /** Returns paths that between them reach the parent of every node at this one. */
    public List<PathDemand> parents() {
        if (parent == null) {
            return List.of();
        } else if (test.kind() != Kind.BELOW) {
            return parent.containers();
        }
        List<PathDemand> parents = new ArrayList<>(parent.parents());
        parents.addAll(containers());
        return parents;
    }

    private List<PathDemand> containers() {
        return parent != null && test.kind() == Kind.BELOW
                ? List.of(parent, then(Test.any(Kind.ELEMENT)))
                : List.of(this);
    }

    public void need(Use more) {
        if (more.compareTo(use) > 0) {
            use = more;
        }
    }

    /** Removes the paths that lead to nothing used, and returns whether this is one. */
    public boolean prune() {
        next.values().removeIf(PathDemand::prune);
        return use == Use.NONE && next.isEmpty();
    }
}
