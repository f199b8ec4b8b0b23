package dev.tamis.engine.language.filter;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Origin;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Parses one path.
 *
 * <pre>
 * path = header "(" text ")" | (this | step | json "(" path ")" subscripts) {"." step}
 * step = ["@"] (name | "*") subscripts
 * </pre>
 */
final class PathParser {
    private final Lexer lexer;
    private final Origin origin;
    private final IntConsumer checkDepth;
    private int calls;

    PathParser(Lexer lexer, Origin origin, IntConsumer checkDepth) {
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
        return lexer.isJsonCall() ? pathIntoJson() : plainPath();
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

    private Path pathIntoJson() {
        checkDepth.accept(calls++);
        lexer.advance();
        lexer.advance();
        if (lexer.token() == Token.DOLLAR) {
            throw lexer.error(lexer.position(), "json() takes a path of the message; a variable has no parts");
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
