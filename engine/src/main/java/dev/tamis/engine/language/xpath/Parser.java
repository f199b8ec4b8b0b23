package dev.tamis.engine.language.xpath;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.condition.Step.Axis;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Namespaces;
import dev.tamis.engine.language.Substitution;
import dev.tamis.engine.language.xpath.Syntax.Route;
import dev.tamis.engine.language.xpath.Syntax.Segment;
import dev.tamis.engine.variables.Datum;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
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

    private final Cursor in;
    private final Namespaces namespaces;
    private final ConditionLimits limits;
    private final boolean embedded;
    private final Substitution params;

    /** The variables of the XQuery around the expression, which hide parameters. */
    private Predicate<String> isBound = name -> false;

    private int nesting;

    private Parser(Cursor in, Definition definition, ConditionLimits limits, boolean embedded) {
        this.in = in;
        this.embedded = embedded;
        this.namespaces = new Namespaces(definition.namespaces());
        this.limits = limits;
        this.params = new Substitution(definition, limits);
    }

    static Syntax parse(Definition definition, ConditionLimits limits) {
        Parser parser = new Parser(new Cursor(definition.text()), definition, limits, false);
        Syntax whole = parser.disjunction();
        if (!parser.in.atEnd()) {
            throw new BeyondSubset();
        }
        return whole;
    }

    /** Returns a parser for the expressions within an XQuery, whose paths may start at variables. */
    static Parser embedded(Cursor in, Definition definition, ConditionLimits limits) {
        return new Parser(in, definition, limits, true);
    }

    /** Takes an expression within an XQuery, where those variables are in scope. */
    Syntax expression(Predicate<String> variables) {
        isBound = variables;
        return disjunction();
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
        Syntax left = union();
        if (in.take("!=")) {
            return new Syntax.Compare(left, Relation.EQUAL, true, union());
        }
        Relation relation = relation();
        return relation == null ? left : new Syntax.Compare(left, relation, false, union());
    }

    private @Nullable Relation relation() {
        if (in.take("=")) {
            return Relation.EQUAL;
        } else if (in.take("<=")) {
            return Relation.AT_MOST;
        } else if (in.take(">=")) {
            return Relation.AT_LEAST;
        } else if (in.take("<")) {
            return Relation.LESS;
        }
        return in.take(">") ? Relation.GREATER : null;
    }

    private Syntax union() {
        Syntax first = operand();
        return takeUnion() ? new Syntax.Union(list(first, this::operand, this::takeUnion)) : first;
    }

    private boolean takeUnion() {
        return in.take("|") || in.takeWord("union");
    }

    private Syntax operand() {
        if (in.peek() == '\'' || in.peek() == '"') {
            return new Syntax.Text(in.quoted());
        } else if (in.take("-")) {
            return new Syntax.Numeral(0 - in.number(limits.numberLength()));
        } else if (in.atNumber()) {
            return new Syntax.Numeral(in.number(limits.numberLength()));
        }
        Syntax primary = in.atName() ? call() : in.peek() == '$' ? parameter(isBound) : null;
        return primary != null ? primary : route();
    }

    /** Takes a parameter if one is next, as the literal that it stands for. */
    @Nullable
    Syntax parameter(Predicate<String> hides) {
        int start = in.offset();
        in.take("$");
        String name = in.name();
        Datum parameter = hides.test(name) ? null : params.take(name, start);
        if (parameter == null) {
            in.backTo(start);
            return null;
        }
        in.skipBlanks();
        List<Syntax> items = parameter.values().stream().map(Parser::literal).toList();
        return items.size() == 1 ? items.get(0) : new Syntax.Sequence(items);
    }

    private static Syntax literal(Object value) {
        if (value instanceof BigDecimal number) {
            if (number.precision() > Cursor.EXACT_DIGITS || Math.abs(number.scale()) > Cursor.EXACT_DIGITS) {
                throw new BeyondSubset();
            }
            return new Syntax.Numeral(number.doubleValue());
        }
        return value instanceof Boolean truth
                ? new Syntax.Call(truth ? Builtin.TRUE : Builtin.FALSE, List.of())
                : new Syntax.Text((String) value);
    }

    /** Takes a function call if one is next. */
    private @Nullable Syntax call() {
        int start = in.offset();
        String name = in.name();
        if (in.takeJoined(":") && in.atName() && Namespaces.FUNCTIONS.equals(namespaces.uri(name))) {
            name = in.name();
        } else {
            in.backTo(start + name.length());
        }
        in.skipBlanks();
        if (name.equals("text") || !in.take("(")) {
            in.backTo(start);
            return null;
        }
        List<Syntax> arguments = items();
        Builtin function = Builtin.of(name, arguments.size());
        if (function != Builtin.LAST) {
            return new Syntax.Call(function, arguments);
        }
        return new Syntax.Last(in.take("-") ? Ranks.whole(in.number(limits.numberLength())) : 0);
    }

    /** Takes what follows an opening round bracket. */
    private List<Syntax> items() {
        if (in.take(")")) {
            return List.of();
        }
        deepen();
        Syntax first = disjunction();
        List<Syntax> items = in.take(",") ? list(first, this::disjunction, () -> in.take(",")) : List.of(first);
        in.expect(")");
        nesting--;
        return items;
    }

    private Syntax route() {
        int outside = nesting;
        List<Segment> segments = new ArrayList<>();
        boolean absolute = takeSlash(segments);
        if (absolute && segments.isEmpty() && (in.atEnd() || ")],|".indexOf(in.peek()) >= 0)) {
            return new Route(true, segments);
        }
        do {
            if (embedded && !absolute && segments.isEmpty() && in.take("$")) {
                variable(segments);
            } else {
                segments.add(segment());
            }
            deepen();
        } while (takeSlash(segments));
        nesting = outside;
        if (!absolute
                && segments.size() == 1
                && segments.get(0) instanceof Syntax.Group group
                && group.predicates().isEmpty()) {
            return group.nodes();
        }
        return new Route(absolute, segments);
    }

    private void variable(List<Segment> segments) {
        segments.add(new Syntax.Variable(in.name()));
        in.skipBlanks();
        if (in.peek() == '[') {
            segments.add(new Syntax.Stay(null, predicates()));
        }
    }

    private boolean takeSlash(List<Segment> segments) {
        return in.take("//") ? segments.add(ANY_DEPTH) : in.take("/");
    }

    private Segment segment() {
        if (in.take("(")) {
            List<Syntax> items = items();
            return new Syntax.Group(items.size() == 1 ? items.get(0) : new Syntax.Sequence(items), predicates());
        } else if (in.take(".")) {
            return new Syntax.Stay(null, predicates());
        }
        return switch (axis()) {
            case "child" -> new Syntax.Move(nodeTest(Axis.CHILD, NodeKind.ELEMENT), predicates());
            case "descendant" -> new Syntax.Move(nodeTest(Axis.DESCENDANT, NodeKind.ELEMENT), predicates());
            case "attribute" -> new Syntax.Move(nodeTest(Axis.CHILD, NodeKind.ATTRIBUTE), predicates());
            case "self" ->
                new Syntax.Stay(in.take("node()") ? null : nodeTest(Axis.CHILD, NodeKind.ELEMENT), predicates());
            case "descendant-or-self" -> {
                in.expect("node()");
                yield ANY_DEPTH;
            }
            default -> throw new BeyondSubset();
        };
    }

    private String axis() {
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

    private Step nodeTest(Axis axis, NodeKind kind) {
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

    private List<Syntax> predicates() {
        if (in.peek() != '[') {
            return List.of();
        }
        List<Syntax> predicates = new ArrayList<>(2);
        deepen();
        while (in.take("[")) {
            predicates.add(disjunction());
            in.expect("]");
        }
        nesting--;
        return predicates;
    }

    private void deepen() {
        if (++nesting > limits.nesting()) {
            throw new BeyondSubset();
        }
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
