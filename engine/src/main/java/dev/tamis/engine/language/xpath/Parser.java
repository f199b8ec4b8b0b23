package dev.tamis.engine.language.xpath;

import static dev.tamis.engine.language.BeyondSubset.require;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.Step.Axis;
import dev.tamis.engine.language.BeyondSubset;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Namespaces;
import dev.tamis.engine.language.Parameterized;
import dev.tamis.engine.language.xpath.Syntax.Route;
import dev.tamis.engine.language.xpath.Syntax.Segment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Parses the native subset by recursive descent. It reports no errors of its own: at anything unexpected, or past a
 * limit, it throws {@link BeyondSubset}.
 */
final class Parser {
    private static final Segment ANY_DEPTH = new Syntax.AnyDepth();
    private static final Segment DOT = new Syntax.Stay(null, List.of());

    /** In the order of {@link Relation}, and then inequality. */
    private static final List<String> VALUE_COMPARISONS = List.of("lt", "le", "eq", "ge", "gt", "ne");

    /** By rising precedence. */
    private static final List<List<String>> OPERATORS =
            List.of(List.of("||"), List.of("+", "-"), List.of("*", "div", "mod"));

    private static final Set<String> ON_CONTEXT =
            Set.of("string", "normalize-space", "string-length", "number", "data");

    private final Cursor in;
    private final Namespaces namespaces;
    private final NodeTests tests;
    private final ConditionLimits limits;
    final Literals literals;

    /** The variables of the XQuery around the expression, which hide parameters. */
    private Predicate<String> isBound = name -> false;

    private Bindings bindings = Bindings.NONE;
    private int nesting;
    private int deepest;

    /** How many more characters may be read again, for the next value of a quantifier's variable. */
    private long rereading;

    private Parser(Cursor in, Definition definition, ConditionLimits limits) {
        this.in = in;
        this.namespaces = new Namespaces(definition.namespaces());
        this.tests = new NodeTests(in, namespaces);
        this.rereading = limits.length();
        this.limits = limits;
        this.literals = new Literals(in, definition, limits);
    }

    static Syntax parse(Definition definition, ConditionLimits limits) {
        Parser parser = new Parser(new Cursor(definition.text()), definition, limits);
        Syntax whole = parser.single();
        if (!parser.in.atEnd()) {
            throw new BeyondSubset();
        }
        return whole;
    }

    /** Returns the literals of an expression in the subset that could as well be variables. */
    static Collection<Parameterized.Literal> literals(Definition definition, ConditionLimits limits) {
        Parser parser = new Parser(new Cursor(definition.text()), definition, limits);
        Collection<Parameterized.Literal> literals = parser.literals.startNoting();
        parser.single();
        return literals;
    }

    /** Returns a parser for the expressions within an XQuery, whose paths may start at variables. */
    static Parser embedded(Cursor in, Definition definition, ConditionLimits limits) {
        return new Parser(in, definition, limits);
    }

    /** Takes an expression within an XQuery, where those variables are in scope. */
    Syntax expression(Predicate<String> variables) {
        isBound = variables;
        return single();
    }

    private Syntax single() {
        char first = in.peek();
        if (first == 'i' && in.takeKeyword("if", '(')) {
            return nested(this::choice);
        } else if (first == 'l' && in.takeKeyword("let", '$')) {
            return nested(this::let);
        } else if (first == 's' && in.takeKeyword("some", '$')) {
            return nested(() -> quantified(false));
        } else if (first == 'e' && in.takeKeyword("every", '$')) {
            return nested(() -> quantified(true));
        }
        return disjunction();
    }

    private Syntax choice() {
        in.expect("(");
        Syntax test = single();
        in.expect(")");
        in.expectWord("then");
        Syntax then = single();
        in.expectWord("else");
        return new Syntax.If(test, then, single());
    }

    private Syntax let() {
        String name = in.variable();
        in.expect(":=");
        Syntax value = single();
        // The value is written out within what follows, and so adds its depth.
        nesting = deepest;
        return within(bindings.with(name, value), () -> {
            if (in.take(",")) {
                return nested(this::let);
            }
            in.expectWord("return");
            return single();
        });
    }

    private Syntax quantified(boolean every) {
        String name = in.variable();
        in.expectWord("in");
        Syntax source = single();
        Supplier<Syntax> test = () -> {
            if (in.take(",")) {
                return nested(() -> quantified(every));
            }
            in.expectWord("satisfies");
            return new Syntax.Call(Builtin.BOOLEAN, List.of(single()));
        };
        if (Syntax.mayBeNodes(source)) {
            Syntax atNode = within(bindings.withEachNode(name), test);
            Syntax witness = every ? new Syntax.Call(Builtin.NOT, List.of(atNode)) : atNode;
            Route witnesses = Route.from(source, List.of(new Syntax.Stay(null, List.of(witness))));
            return new Syntax.Call(every ? Builtin.EMPTY : Builtin.EXISTS, List.of(witnesses));
        } else if (source instanceof Syntax.Given given && !every) {
            Syntax.Given value = new Syntax.Given("$" + name);
            return new Syntax.SomeValue(given, value, within(bindings.with(name, value), test));
        }
        List<Syntax> parts = new ArrayList<>();
        int start = in.offset();
        for (Syntax item : source instanceof Syntax.Sequence list ? list.items() : List.of(source)) {
            rereading -= in.offset() - start;
            require(rereading >= 0 && (item instanceof Syntax.Text || item instanceof Syntax.Numeral));
            in.backTo(start);
            parts.add(within(bindings.with(name, item), test));
        }
        require(!parts.isEmpty());
        return every ? new Syntax.And(parts) : new Syntax.Or(parts);
    }

    private <T> T within(Bindings inner, Supplier<T> parser) {
        Bindings outer = bindings;
        bindings = inner;
        T parsed = parser.get();
        bindings = outer;
        return parsed;
    }

    private Syntax disjunction() {
        Syntax first = conjunction();
        return in.takeWord("or") ? new Syntax.Or(list(first, this::conjunction, () -> in.takeWord("or"))) : first;
    }

    private Syntax conjunction() {
        Syntax first = comparison();
        return in.takeWord("and") ? new Syntax.And(list(first, this::comparison, () -> in.takeWord("and"))) : first;
    }

    private Syntax comparison() {
        Syntax left = operation(0);
        if (in.take("!=")) {
            return new Syntax.Compare(left, Relation.EQUAL, true, true, literals.noted(bindings, () -> operation(0)));
        }
        Relation relation = in.takeRelation();
        if (relation != null) {
            return new Syntax.Compare(left, relation, false, true, literals.noted(bindings, () -> operation(0)));
        }
        for (int i = 0; i < VALUE_COMPARISONS.size() && in.atName(); i++) {
            if (in.takeWord(VALUE_COMPARISONS.get(i))) {
                boolean unequal = i == Relation.values().length;
                return new Syntax.Compare(
                        left,
                        unequal ? Relation.EQUAL : Relation.values()[i],
                        unequal,
                        false,
                        literals.noted(bindings, () -> operation(0)));
            }
        }
        return left;
    }

    /** Takes operands joined by the operators of that level of precedence and above. */
    private Syntax operation(int lowest) {
        int outside = nesting;
        Syntax left = union();
        for (int level = OPERATORS.size() - 1;
                level >= lowest && !in.atEnd() && ")],=<>".indexOf(in.peek()) < 0;
                level--) {
            for (String operator = operator(level); operator != null; operator = operator(level)) {
                deepen();
                left = new Syntax.Apply(
                        operator.equals("||") ? "concat" : operator, List.of(left, operation(level + 1)));
            }
        }
        nesting = outside;
        return left;
    }

    private @Nullable String operator(int level) {
        for (String operator : OPERATORS.get(level)) {
            if (in.atName() ? in.takeWord(operator) : in.take(operator)) {
                return operator;
            }
        }
        return null;
    }

    private Syntax union() {
        Syntax first = cast();
        return takeUnion() ? new Syntax.Union(list(first, this::cast, this::takeUnion)) : first;
    }

    private boolean takeUnion() {
        return (in.peek(1) != '|' && in.take("|")) || in.takeWord("union");
    }

    private Syntax cast() {
        Syntax operand = operand();
        boolean casts = in.peek() == 'c' && in.takeWord("cast");
        if (!casts && !(in.peek() == 'c' && in.takeWord("castable"))) {
            return operand;
        }
        in.expectWord("as");
        String type = Objects.requireNonNullElse(in.functionName(namespaces), "");
        require(type.startsWith("xs:"));
        boolean optional = in.take("?");
        require(casts || !optional);
        return casts
                ? new Syntax.Apply(
                        type, List.of(optional ? operand : new Syntax.Apply("exactly-one", List.of(operand))))
                : new Syntax.Apply("castable " + type, List.of(operand));
    }

    private Syntax operand() {
        if (in.peek() == '\'' || in.peek() == '"') {
            return new Syntax.Text(in.quoted());
        } else if (in.take("-")) {
            return in.atNumber()
                    ? literals.numeral(-1)
                    : new Syntax.Apply("*", List.of(nested(this::operand), new Syntax.Numeral(-1, false)));
        } else if (in.atNumber()) {
            return literals.numeral(1);
        }
        Syntax primary = in.atName() ? call() : in.peek() == '$' ? variable() : null;
        return primary != null ? primary : route(null);
    }

    /** Takes a variable of any kind, and the path that goes on from it. */
    private Syntax variable() {
        int start = in.offset();
        String name = in.variable();
        Syntax value = bindings.find(name);
        if (value == null && isBound.test(name)) {
            value = new Route(false, List.of(new Syntax.Variable(name)));
        } else if (value == null) {
            in.backTo(start);
            Syntax parameter = literals.parameter(isBound);
            return parameter != null ? parameter : new Syntax.Given(in.variable());
        }
        if (Syntax.mayBeNodes(value)) {
            return route(value);
        }
        // Only beside a number that is written there are the nodes that are no numbers skipped.
        return value instanceof Syntax.Numeral || value instanceof Syntax.Sequence || value instanceof Syntax.Given
                ? new Syntax.Apply("data", List.of(value))
                : value;
    }

    /** Takes a function call if one is next. */
    private @Nullable Syntax call() {
        int start = in.offset();
        String name = in.functionName(namespaces);
        if (name == null || name.equals("text") || !in.take("(")) {
            in.backTo(start);
            return null;
        }
        List<Syntax> arguments = items(() -> literals.noted(bindings, this::single));
        Builtin function = Builtin.of(name, arguments.size());
        if (function == null) {
            boolean onContext = arguments.isEmpty() && ON_CONTEXT.contains(name);
            return new Syntax.Apply(name, onContext ? List.of(bindings.fromDot(List.of())) : arguments);
        } else if (function == Builtin.POSITION || function == Builtin.LAST) {
            require(bindings.written() == Bindings.Dot.CONTEXT && bindings.latest() == null);
        }
        if (function != Builtin.LAST) {
            return new Syntax.Call(function, arguments);
        }
        return new Syntax.Last(in.take("-") ? Ranks.whole(in.number(limits.numberLength())) : 0);
    }

    /** Takes what follows an opening round bracket. */
    private List<Syntax> items(Supplier<Syntax> item) {
        if (in.take(")")) {
            return List.of();
        }
        deepen();
        Syntax first = item.get();
        List<Syntax> items = in.take(",") ? list(first, item, () -> in.take(",")) : List.of(first);
        in.expect(")");
        nesting--;
        return items;
    }

    /** Takes a path, or with the nodes of a variable, the rest of one. */
    private Syntax route(@Nullable Syntax start) {
        int outside = nesting;
        List<Segment> segments = new ArrayList<>();
        boolean absolute = start == null && takeSlash(segments);
        if (absolute && segments.isEmpty() && (in.atEnd() || ")],|".indexOf(in.peek()) >= 0)) {
            return new Route(true, segments);
        }
        // Brackets that start a path take the context from around it, and so have settled what their dot is.
        boolean settled = start != null || absolute || in.peek() == '(';
        if (start == null) {
            segments.add(absolute ? within(bindings.inPredicate(), this::segment) : segment());
        } else if (in.peek() == '[') {
            segments.add(new Syntax.Stay(null, predicates()));
        }
        deepen();
        while (takeSlash(segments)) {
            segments.add(within(bindings.inPredicate(), this::segment));
            deepen();
        }
        if (in.peek(1) != '=' && in.take("!")) {
            Segment mapping = within(bindings.inPredicate(), this::segment);
            require(new Route(false, List.of(mapping)).mapping() != null);
            segments.add(mapping);
        }
        nesting = outside;
        if (start != null) {
            return segments.isEmpty() ? start : Route.from(start, segments);
        } else if (!absolute && segments.size() == 1) {
            if (segments.get(0) instanceof Syntax.Group group
                    && group.predicates().isEmpty()) {
                return group.nodes();
            } else if (segments.get(0).equals(DOT)) {
                segments.clear();
            }
        }
        return settled ? new Route(absolute, segments) : bindings.fromDot(segments);
    }

    private boolean takeSlash(List<Segment> segments) {
        return in.take("//") ? segments.add(ANY_DEPTH) : in.take("/");
    }

    private Segment segment() {
        if (in.take("(")) {
            List<Syntax> items = items(this::single);
            return new Syntax.Group(items.size() == 1 ? items.get(0) : new Syntax.Sequence(items), predicates());
        } else if (in.take(".")) {
            return new Syntax.Stay(null, predicates());
        }
        Syntax call = in.atName() ? call() : null;
        if (call != null) {
            return new Syntax.Group(call, List.of());
        }
        return switch (tests.axis()) {
            case "child" -> new Syntax.Move(tests.nodeTest(Axis.CHILD, NodeKind.ELEMENT), predicates());
            case "descendant" -> new Syntax.Move(tests.nodeTest(Axis.DESCENDANT, NodeKind.ELEMENT), predicates());
            case "attribute" -> new Syntax.Move(tests.nodeTest(Axis.CHILD, NodeKind.ATTRIBUTE), predicates());
            case "self" ->
                new Syntax.Stay(in.take("node()") ? null : tests.nodeTest(Axis.CHILD, NodeKind.ELEMENT), predicates());
            case "descendant-or-self" -> {
                in.expect("node()");
                yield ANY_DEPTH;
            }
            default -> throw new BeyondSubset();
        };
    }

    private List<Syntax> predicates() {
        if (in.peek() != '[') {
            return List.of();
        }
        List<Syntax> predicates = new ArrayList<>(2);
        deepen();
        while (in.take("[")) {
            predicates.add(within(bindings.inPredicate(), this::single));
            in.expect("]");
        }
        nesting--;
        return predicates;
    }

    private Syntax nested(Supplier<Syntax> parser) {
        int outside = nesting;
        deepen();
        Syntax parsed = parser.get();
        nesting = outside;
        return parsed;
    }

    private void deepen() {
        deepest = Math.max(deepest, ++nesting);
        require(nesting <= limits.nesting());
    }

    /** Takes the rest of a list whose first item and first separator have been taken. */
    private static List<Syntax> list(Syntax first, Supplier<Syntax> item, BooleanSupplier separator) {
        List<Syntax> items = new ArrayList<>();
        items.add(first);
        do {
            items.add(item.get());
        } while (separator.getAsBoolean());
        return items;
    }
}
