package dev.tamis.engine.language.filter;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.variables.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Parses one path.
 *
 * <pre>
 * path = previous "(" path ")" | header "(" text ")" | (this | step | json "(" path ")" subscripts) {"." step}
 * step = ["@"] (name | "*") subscripts
 * </pre>
 */
final class PathParser {
    private final Lexer lexer;
    private final PathOrigin origin;
    private final IntConsumer checkDepth;
    private int calls;

    PathParser(Lexer lexer, PathOrigin origin, IntConsumer checkDepth) {
        this.lexer = lexer;
        this.origin = origin;
        this.checkDepth = checkDepth;
    }

    Path path() {
        if (lexer.isHeaderCall()) {
            lexer.advance();
            lexer.advance();
            Path header = Path.header(lexer.take(Token.TEXT, "the header's name in quotes"));
            lexer.expect(Token.CLOSE, "')'");
            return header;
        }
        return lexer.isPreviousCall() ? pathInPrevious() : lexer.isJsonCall() ? pathIntoJson() : plainPath();
    }

    Path plainPath() {
        List<Step> steps = new ArrayList<>(2);
        if (!lexer.accept(Token.THIS)) {
            steps.add(step(false));
        } else if (lexer.token() == Token.OPEN_INDEX) {
            throw lexer.error(lexer.position(), "'this' is never an array: ANY and ALL step through nested arrays");
        }
        return new Path(origin, further(steps));
    }

    /** Takes a variable, or a {@link Part} of one, and returns its name. */
    String variable() {
        int position = lexer.position();
        if (!lexer.isJsonCall()) {
            return wholeVariable(position);
        }
        checkDepth.accept(calls++);
        lexer.advance();
        lexer.advance();
        String name = variable();
        lexer.expect(Token.CLOSE, "')' to end json(");
        List<Step> steps = further(new ArrayList<>(List.of(subscripted(Step.INTO_JSON))));
        for (int i = 0; i < steps.size(); i++) {
            name = Part.name(name, i == 0 ? Part.INTO_JSON : withoutControls(keyOf(steps.get(i)), position));
            for (int index : steps.get(i).indexes()) {
                name = Part.name(name, Part.index(index));
            }
        }
        return name;
    }

    private String wholeVariable(int position) {
        lexer.advance();
        Token token = lexer.token();
        if (lexer.position() != position + 1
                || !(token == Token.NAME || token == Token.QUOTED_NAME || token.isKeyword())) {
            throw lexer.error(position, "expected a variable's name after $; a field with a $ goes in backticks");
        }
        String name = lexer.take(token, "a name");
        if (lexer.token() == Token.DOT || lexer.token() == Token.OPEN_INDEX) {
            throw lexer.error(
                    lexer.position(), "a variable is a value or a list, and has no parts except through json($name)");
        }
        return withoutControls(name, position);
    }

    private String withoutControls(String name, int position) {
        if (name.chars().anyMatch(Character::isISOControl)) {
            throw lexer.error(position, "a variable's name cannot hold a control character");
        }
        return name;
    }

    private static String keyOf(Step step) {
        boolean attribute = step.kind() == NodeKind.ATTRIBUTE;
        String name = step.name();
        return name == null ? (attribute ? Part.ANY_ATTRIBUTE : Part.ANY_KEY) : Part.key(attribute ? "@" + name : name);
    }

    /** Starts at the top of that message, also within {@code ANY}: its items are not this message's. */
    private Path pathInPrevious() {
        checkDepth.accept(calls++);
        lexer.advance();
        lexer.advance();
        int position = lexer.position();
        if (lexer.isVariable()) {
            throw lexer.error(
                    position, "previous() takes a path of the message; a variable has only its present value");
        }
        Path path = path();
        if (path.isOfPrevious()) {
            throw lexer.error(position, "previous() looks back one message, and cannot be nested");
        }
        lexer.expect(Token.CLOSE, "')' to end previous(, which takes one path");
        return (path.origin() == PathOrigin.HERE ? path.from(Path.BODY) : path).inPrevious();
    }

    private Path pathIntoJson() {
        checkDepth.accept(calls++);
        lexer.advance();
        lexer.advance();
        if (lexer.token() == Token.DOLLAR) {
            throw lexer.error(
                    lexer.position(),
                    "expected a path of the message; test the JSON in a variable by its parts, as in json($name).key = 1");
        }
        Path holder = path();
        lexer.expect(Token.CLOSE, "')' to end json(");
        List<Step> steps = new ArrayList<>(holder.steps());
        steps.add(subscripted(Step.INTO_JSON));
        return new Path(holder.origin(), further(steps));
    }

    private List<Step> further(List<Step> steps) {
        while (lexer.accept(Token.DOT)) {
            checkDepth.accept(steps.size());
            steps.add(step(true));
        }
        return steps;
    }

    private Step step(boolean afterDot) {
        boolean attribute = lexer.accept(Token.AT);
        if (lexer.accept(Token.TIMES)) {
            return subscripted(Step.child(attribute ? NodeKind.ATTRIBUTE : NodeKind.ELEMENT, null));
        }
        Token token = lexer.token();
        if (token != Token.NAME && token != Token.QUOTED_NAME && !(token.isKeyword() && (afterDot || attribute))) {
            throw lexer.expected(token.isKeyword() ? "a name (a reserved word goes in backticks)" : "a name");
        }
        String key = attribute ? "@" + lexer.text() : lexer.text();
        lexer.advance();
        return subscripted(
                key.startsWith("@")
                        ? Step.child(NodeKind.ATTRIBUTE, key.substring(1))
                        : Step.child(NodeKind.ELEMENT, key));
    }

    private Step subscripted(Step step) {
        return lexer.token() == Token.OPEN_INDEX ? step.withIndexes(indexes()) : step;
    }

    private List<Integer> indexes() {
        List<Integer> indexes = new ArrayList<>();
        while (lexer.accept(Token.OPEN_INDEX)) {
            checkDepth.accept(indexes.size());
            if (lexer.token() != Token.NUMBER || !lexer.text().matches("\\d{1,9}")) {
                throw lexer.expected("a whole number from 0");
            }
            indexes.add(Integer.valueOf(lexer.take(Token.NUMBER, "a number")));
            lexer.expect(Token.CLOSE_INDEX, "']'");
        }
        return indexes;
    }
}
