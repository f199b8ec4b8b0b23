package dev.tamis.engine.language.xpath;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Fetch;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.language.BeyondSubset;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Parameterized;
import dev.tamis.engine.language.xpath.Syntax.Route;
import dev.tamis.engine.language.xpath.Syntax.Segment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The native subset of XPath within an XQuery, where a path may start at a variable. Paths become fetches, and their
 * predicates the same conditions as in XPath. Whatever else it meets, it throws {@link BeyondSubset}.
 */
public final class EmbeddedXPath {
    private static final Start DOCUMENT = new Start(0, Fetch.DOCUMENT, Focus.DOCUMENT, List.of());

    private final Cursor in;
    private final Parser parser;
    private final Translator translator;
    private final List<Fetch> fetches = new ArrayList<>();

    /**
     * What a name stands for: a path from the node of a variable, which is empty unless a {@code let} made the name.
     *
     * @param fetch the one that gives the variable its nodes
     */
    private record Start(int variable, int fetch, Focus focus, List<Segment> path) {}

    /** The names that are in scope, the innermost first. */
    public static final class Names {
        public static final Names NONE = new Names(null, "", DOCUMENT, 0);

        private final @Nullable Names outer;
        private final String name;
        private final Start start;
        private final int variables;

        private Names(@Nullable Names outer, String name, Start start, int variables) {
            this.outer = outer;
            this.name = name;
            this.start = start;
            this.variables = variables;
        }

        private boolean binds(String wanted) {
            return name.equals(wanted) || (outer != null && outer.binds(wanted));
        }

        private Start resolve(String wanted) {
            for (Names names = this; names != null; names = names.outer) {
                if (names.name.equals(wanted)) {
                    return names.start;
                }
            }
            throw new BeyondSubset();
        }
    }

    /**
     * The nodes that some fetches lead to from a variable.
     *
     * @param source the position of the fetch that gives them, which for no fetches is the variable's own
     * @param last the step that reached them, or null for the document node
     */
    public record Reached(
            int variable,
            List<Integer> fetches,
            int source,
            @Nullable Step last) {}

    public EmbeddedXPath(Cursor in, Definition definition, ConditionLimits limits) {
        this.in = in;
        this.parser = Parser.embedded(in, definition, limits);
        this.translator = new Translator(definition, false);
    }

    public List<Fetch> fetches() {
        return fetches;
    }

    /** Returns whether some filter holds a {@link Condition.Sole} or a {@link Condition.Doubt}. */
    public boolean needsFallback() {
        return translator.needsFallback();
    }

    /** Returns a view of the literals that it will meet, and that could as well be variables. */
    public Collection<Parameterized.Literal> noteLiterals() {
        return parser.literals.startNoting();
    }

    /** Takes a path. */
    public Reached path(Names names) {
        Start whole = located(parse(names), names);
        Walk walk = walk(whole);
        walk.follow(whole.path());
        return reached(whole, walk);
    }

    /** Takes a parameter if one is next and holds one text, and returns that; otherwise null. */
    public @Nullable String textParameter(Names names) {
        int start = in.offset();
        if (in.peek() == '$' && parser.literals.parameter(names::binds) instanceof Syntax.Text text) {
            return text.value();
        }
        in.backTo(start);
        return null;
    }

    /** Returns the names with one more, for the next variable, which takes each of the nodes in turn. */
    public Names each(Names names, String name, Reached nodes) {
        int variable = names.variables + 1;
        return new Names(
                names, name, new Start(variable, nodes.source(), new Focus(nodes.last()), List.of()), variable);
    }

    /** Takes a path, and returns the names with one more that stands for it. */
    public Names let(Names names, String name) {
        Start start = located(parse(names), names);
        // Names that build on each other could otherwise make paths far longer than the text.
        translator.routes().spend(start.path().size());
        return new Names(names, name, start, names.variables);
    }

    /** Takes a test, as parts that must all give a node. Each part may be about one variable: more would be a join. */
    public List<Reached> test(Names names) {
        Syntax whole = parse(names);
        List<Reached> tests = new ArrayList<>();
        for (Syntax part : whole instanceof Syntax.And and ? and.parts() : List.of(whole)) {
            List<Start> starts = new ArrayList<>();
            Syntax relative = relative(part, names, starts);
            Start from = starts.isEmpty() ? DOCUMENT : starts.get(0);
            BeyondSubset.require(starts.stream().allMatch(start -> start.variable() == from.variable()));
            Walk walk = walk(from);
            walk.filter(translator.truth(relative, walk.focus()));
            tests.add(reached(from, walk));
        }
        return tests;
    }

    /** Has the nodes kept on the tape, with their values or their markup. */
    public void keep(Reached nodes, Fetch.Keep keep) {
        if (nodes.last() == null) {
            throw new BeyondSubset();
        }
        fetches.set(nodes.source(), fetches.get(nodes.source()).keeping(keep));
    }

    /** In XQuery, unlike XPath, an ampersand in a string starts a reference. */
    private Syntax parse(Names names) {
        int start = in.offset();
        Syntax syntax = parser.expression(names::binds);
        if (in.since(start).indexOf('&') >= 0) {
            throw new BeyondSubset();
        }
        return syntax;
    }

    private static Start located(Syntax syntax, Names names) {
        if (!(syntax instanceof Route route)) {
            throw new BeyondSubset();
        }
        List<Segment> own = route.segments();
        if (own.isEmpty() || !(own.get(0) instanceof Syntax.Variable variable)) {
            return new Start(0, Fetch.DOCUMENT, Focus.DOCUMENT, own);
        }
        Start start = names.resolve(variable.name());
        List<Segment> path = new ArrayList<>(start.path());
        path.addAll(own.subList(1, own.size()));
        return new Start(start.variable(), start.fetch(), start.focus(), path);
    }

    /** Restates a test as a predicate on the node that its paths start from, and notes each such start. */
    private Syntax relative(Syntax syntax, Names names, List<Start> starts) {
        translator.routes().spend(1);
        UnaryOperator<List<Syntax>> each = parts ->
                parts.stream().map(part -> relative(part, names, starts)).toList();
        if (syntax instanceof Syntax.Or or) {
            return new Syntax.Or(each.apply(or.parts()));
        } else if (syntax instanceof Syntax.And and) {
            return new Syntax.And(each.apply(and.parts()));
        } else if (syntax instanceof Syntax.Union union) {
            return new Syntax.Union(each.apply(union.branches()));
        } else if (syntax instanceof Syntax.Sequence sequence) {
            return new Syntax.Sequence(each.apply(sequence.items()));
        } else if (syntax instanceof Syntax.Compare compare) {
            List<Syntax> sides = each.apply(List.of(compare.left(), compare.right()));
            return new Syntax.Compare(
                    sides.get(0), compare.relation(), compare.unequal(), compare.general(), sides.get(1));
        } else if (syntax instanceof Syntax.Call call) {
            return new Syntax.Call(call.function(), each.apply(call.arguments()));
        } else if (syntax instanceof Syntax.Apply apply) {
            return new Syntax.Apply(apply.function(), each.apply(apply.arguments()));
        } else if (syntax instanceof Syntax.If choice) {
            List<Syntax> parts = each.apply(List.of(choice.test(), choice.then(), choice.otherwise()));
            return new Syntax.If(parts.get(0), parts.get(1), parts.get(2));
        } else if (syntax instanceof Syntax.SomeValue some) {
            return new Syntax.SomeValue(some.variable(), some.value(), relative(some.test(), names, starts));
        } else if (syntax instanceof Route route && !route.absolute()) {
            // A variable within brackets stays one, and is refused later.
            Start start = located(route, names);
            translator.routes().spend(start.path().size());
            starts.add(start);
            return new Route(false, start.path());
        }
        return syntax;
    }

    private Walk walk(Start start) {
        return new Walk(translator.routes(), fetches, start.fetch(), start.focus());
    }

    private static Reached reached(Start start, Walk walk) {
        return new Reached(
                start.variable(), walk.taken(), walk.source(), walk.focus().step());
    }
}
