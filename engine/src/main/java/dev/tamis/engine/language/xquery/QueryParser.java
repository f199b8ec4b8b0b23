package dev.tamis.engine.language.xquery;

import dev.tamis.engine.condition.Fetch;
import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.language.BeyondSubset;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Namespaces;
import dev.tamis.engine.language.xpath.Cursor;
import dev.tamis.engine.language.xpath.EmbeddedXPath;
import dev.tamis.engine.language.xpath.EmbeddedXPath.Names;
import dev.tamis.engine.language.xpath.EmbeddedXPath.Reached;
import dev.tamis.engine.transform.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/**
 * Parses the native subset by recursive descent. It reports no errors of its own: at anything unexpected, or past a
 * limit, it throws {@link BeyondSubset}.
 *
 * <pre>
 * expression = single {"," single}
 * single     = clauses | "if" "(" test ")" "then" single "else" single | constructor | string
 *            | ("string" | "data" | "count") "(" path ")" | "(" [expression] ")" | path
 * clauses    = (for | let) {for | let | "where" test} "return" single
 * </pre>
 */
final class QueryParser {
    /** Where the items of an expression go, which decides what must be kept of its nodes. */
    enum Place {
        RESULT,
        ELEMENT,
        ATTRIBUTE
    }

    private final Cursor in;
    private final EmbeddedXPath xpath;
    private final Constructors constructors;
    private final boolean mayConstruct;
    private final int maxNesting;
    private int nesting;

    /** Takes a cursor that is past the prolog, and a definition with the namespaces that this declared. */
    QueryParser(Cursor in, Definition definition, ConditionLimits limits) {
        this.in = in;
        this.xpath = new EmbeddedXPath(in, definition, limits);
        this.constructors = new Constructors(in, this);
        String namespace = new Namespaces(definition.namespaces()).ofElements();
        this.mayConstruct = namespace == null || namespace.isEmpty();
        this.maxNesting = limits.nesting();
    }

    Template whole() {
        Template whole = expression(Names.NONE, Place.RESULT);
        if (!in.atEnd()) {
            throw new BeyondSubset();
        }
        return whole;
    }

    EmbeddedXPath xpath() {
        return xpath;
    }

    Template expression(Names names, Place place) {
        List<Template> parts = new ArrayList<>();
        do {
            parts.add(nested(() -> single(names, place)));
        } while (in.take(","));
        return parts.size() == 1 ? parts.get(0) : new Template.Sequence(List.copyOf(parts));
    }

    Template nested(Supplier<Template> parser) {
        if (++nesting > maxNesting) {
            throw new BeyondSubset();
        }
        Template parsed = parser.get();
        nesting--;
        return parsed;
    }

    private Template single(Names names, Place place) {
        if (in.takeKeyword("for", '$')) {
            return forBindings(names, place);
        } else if (in.takeKeyword("let", '$')) {
            return letBindings(names, place);
        } else if (in.takeKeyword("if", '(')) {
            return choice(names, place);
        } else if (in.peek() == '<' && mayConstruct && place != Place.ATTRIBUTE) {
            Template element = constructors.element(names);
            in.skipBlanks();
            return element;
        } else if (in.peek() == '"' || in.peek() == '\'') {
            return string();
        } else if (in.take("(")) {
            Template inner = in.peek() == ')' ? Template.NOTHING : expression(names, place);
            in.expect(")");
            return inner;
        }
        for (Template.Function function : Template.Function.values()) {
            if (in.takeKeyword(function.name().toLowerCase(Locale.ROOT), '(')) {
                return call(function, names);
            }
        }
        String parameter = xpath.textParameter(names);
        return parameter != null ? new Template.Text(parameter) : copied(xpath.path(names), place);
    }

    private Template forBindings(Names names, Place place) {
        String name = in.variable();
        in.expectWord("in");
        Reached source = xpath.path(names);
        Names inner = xpath.each(names, name, source);
        return new Template.Each(
                nodes(source), nested(() -> in.take(",") ? forBindings(inner, place) : clauses(inner, place)));
    }

    private Template letBindings(Names names, Place place) {
        String name = in.variable();
        in.expect(":=");
        Names inner = xpath.let(names, name);
        return nested(() -> in.take(",") ? letBindings(inner, place) : clauses(inner, place));
    }

    private Template clauses(Names names, Place place) {
        if (in.takeKeyword("for", '$')) {
            return forBindings(names, place);
        } else if (in.takeKeyword("let", '$')) {
            return letBindings(names, place);
        } else if (in.takeWord("where")) {
            return new Template.If(tests(names), nested(() -> clauses(names, place)), Template.NOTHING);
        }
        in.expectWord("return");
        return single(names, place);
    }

    private Template choice(Names names, Place place) {
        in.expect("(");
        List<Template.Nodes> tests = tests(names);
        in.expect(")");
        in.expectWord("then");
        Template then = nested(() -> single(names, place));
        in.expectWord("else");
        return new Template.If(tests, then, nested(() -> single(names, place)));
    }

    private List<Template.Nodes> tests(Names names) {
        return xpath.test(names).stream().map(QueryParser::nodes).toList();
    }

    private Template string() {
        String text = in.quoted();
        if (text.indexOf('&') >= 0) {
            throw new BeyondSubset();
        }
        return new Template.Text(text);
    }

    private Template call(Template.Function function, Names names) {
        in.expect("(");
        Reached argument = xpath.path(names);
        in.expect(")");
        xpath.keep(argument, function == Template.Function.COUNT ? Fetch.Keep.NODE : Fetch.Keep.VALUE);
        return new Template.Call(function, nodes(argument));
    }

    private Template copied(Reached path, Place place) {
        Step last = path.last();
        NodeKind kind = last == null ? null : last.kind();
        // The tape does not have the name of an attribute that a wildcard reached, nor any prefix.
        if (last != null
                && kind == NodeKind.ATTRIBUTE
                && place == Place.ELEMENT
                && (last.name() == null || !"".equals(last.namespace()))) {
            throw new BeyondSubset();
        }
        xpath.keep(path, kind == NodeKind.ELEMENT && place != Place.ATTRIBUTE ? Fetch.Keep.MARKUP : Fetch.Keep.VALUE);
        return nodes(path);
    }

    private static Template.Nodes nodes(Reached path) {
        return new Template.Nodes(path.variable(), path.fetches(), path.last());
    }
}
