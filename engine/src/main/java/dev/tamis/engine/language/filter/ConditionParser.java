package dev.tamis.engine.language.filter;

import dev.tamis.engine.condition.Comparison.Reading;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.Use;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.ValueTest.Holds;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Standing;
import dev.tamis.engine.language.Substitution;
import dev.tamis.engine.language.filter.Fragment.Side;
import dev.tamis.engine.language.filter.Fragment.Statement;
import dev.tamis.engine.regex.RegularExpression;
import dev.tamis.engine.variables.Datum;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Parses the logical half of a filter by recursive descent.
 *
 * <pre>
 * or   = and {OR and}
 * and  = not {AND not}
 * not  = NOT not | test
 * test = EXISTS path | (ANY | ALL) path "(" or ")" | sum [relation sum | IS ... | [NOT] keyword ...]
 * </pre>
 */
final class ConditionParser {
    private static final Set<Token> PATTERN_TESTS = EnumSet.of(Token.LIKE, Token.ILIKE, Token.MATCHES);

    private final Lexer lexer;
    private final OperandParser operands;
    private final Substitution params;

    /** Null unless the filter is being explained. */
    private final @Nullable Outliner outliner;

    private int quantifiers;

    ConditionParser(Lexer lexer, ConditionLimits limits, Substitution params, @Nullable Outliner outliner) {
        this.params = params;
        this.outliner = outliner;
        this.lexer = lexer;
        this.operands = new OperandParser(lexer, limits, params, this::or);
    }

    Condition filter() {
        if (lexer.token() == Token.END) {
            throw lexer.error(0, "the filter is empty; TRUE matches every message");
        }
        Condition condition = condition(or());
        lexer.expect(Token.END, "AND, OR or the end of the filter");
        return condition;
    }

    Path pathAlone() {
        Path path = operands.path();
        lexer.expect(Token.END, "the end of the path");
        if (path.isOfPrevious()) {
            throw lexer.error(0, "expected a path of the message itself; only a filter can read the previous one");
        }
        return path;
    }

    private Fragment or() {
        int start = lexer.position();
        Fragment first = and();
        return lexer.token() == Token.OR
                ? noted(Clause.Kind.OR, start, new Statement(Condition.or(parts(first, Token.OR, this::and))))
                : first;
    }

    private Fragment and() {
        int start = lexer.position();
        Fragment first = not();
        return lexer.token() == Token.AND
                ? noted(Clause.Kind.AND, start, new Statement(Condition.and(parts(first, Token.AND, this::not))))
                : first;
    }

    private List<Condition> parts(Fragment first, Token joiner, Supplier<Fragment> next) {
        List<Condition> parts = new ArrayList<>(4);
        parts.add(condition(first));
        while (lexer.accept(joiner)) {
            parts.add(condition(next.get()));
        }
        return parts;
    }

    private Fragment not() {
        int start = lexer.position();
        return lexer.accept(Token.NOT)
                ? noted(Clause.Kind.NOT, start, new Statement(Condition.not(condition(operands.nested(this::not)))))
                : noted(Clause.Kind.TEST, start, test());
    }

    private Fragment noted(Clause.Kind kind, int start, Fragment fragment) {
        if (outliner != null) {
            outliner.note(kind, start, lexer.position(), fragment, Path.HERE);
        }
        return fragment;
    }

    private Fragment test() {
        if (lexer.accept(Token.EXISTS)) {
            return new Statement(exists());
        } else if (lexer.token() == Token.ANY || lexer.token() == Token.ALL) {
            return quantified();
        }
        int position = lexer.position();
        Fragment left = operands.sum();
        return switch (lexer.token()) {
            case END, CLOSE, AND, OR -> left;
            default -> left instanceof Statement ? left : new Statement(testOf(operands.side(left, position)));
        };
    }

    private Condition exists() {
        boolean bracketed = lexer.accept(Token.OPEN);
        Condition exists = lexer.isVariable()
                ? Tests.hasValue(operands.given())
                : Condition.some(operands.path(), Condition.Constant.TRUE);
        if (bracketed) {
            lexer.expect(Token.CLOSE, "')'");
        }
        return exists;
    }

    private Fragment quantified() {
        int start = lexer.position();
        boolean all = lexer.token() == Token.ALL;
        lexer.advance();
        Path path = operands.items();
        lexer.expect(Token.OPEN, "'(' and a condition on each item");
        int variables = operands.variables();
        int number = ++quantifiers;
        Condition each = condition(operands.withinItem(this::or));
        // If all pass then one does, which the context index can go by. Nested, the copies would multiply.
        Condition one = operands.variables() > variables && quantifiers == number ? each : Condition.Constant.TRUE;
        lexer.expect(Token.CLOSE, "')'");
        Fragment whole = new Statement(
                all
                        ? Condition.and(anyItem(path, one), Condition.not(anyItem(path, Condition.not(each))))
                        : anyItem(path, each));
        if (outliner != null) {
            outliner.note(all ? Clause.Kind.ALL : Clause.Kind.ANY, start, lexer.position(), whole, path);
        }
        return whole;
    }

    private static Condition anyItem(Path path, Condition condition) {
        return Condition.some(path, Condition.and(Condition.passes(Holds.ITEM), condition));
    }

    private Condition testOf(Side subject) {
        Token operator = lexer.token();
        Relation relation = relationOf(operator);
        if (relation != null) {
            lexer.advance();
            Side other = operands.side();
            Condition plain = Tests.compare(subject, relation, other);
            return operator == Token.UNEQUAL ? Tests.negate(plain, subject, Tests.hasValue(other)) : plain;
        } else if (lexer.accept(Token.IS)) {
            return is(subject, lexer.accept(Token.NOT));
        }
        boolean negated = lexer.accept(Token.NOT);
        if (lexer.accept(Token.BETWEEN)) {
            return between(subject, negated);
        } else if (lexer.accept(Token.IN)) {
            return in(subject, negated);
        } else if (lexer.accept(Token.CONTAINS)) {
            return new PhraseParser(lexer, operands, (test, not) -> textTest(subject, test, not)).sought(negated);
        }
        return textTest(subject, patternTest(), negated);
    }

    private Condition is(Side subject, boolean negated) {
        if (lexer.accept(Token.NULL)) {
            Condition present = Tests.passes(subject, Holds.ITEM);
            return negated ? present : Condition.not(present);
        } else if (lexer.acceptWord("DISTINCT")) {
            if (!lexer.acceptWord("FROM")) {
                throw lexer.expected("FROM");
            }
            return lexer.token() == Token.NULL
                    ? is(subject, !negated)
                    : Tests.distinct(subject, operands.side(), negated);
        }
        if (!lexer.acceptWord("KIND") || !lexer.acceptWord("OF")) {
            throw lexer.expected("NULL, DISTINCT FROM or KIND OF");
        }
        if (lexer.isVariable()) {
            return textTest(subject, new ValueTest.Given(operands.variable(), Uses.Kinds.INSTANCE), negated);
        }
        String category = lexer.take(Token.TEXT, "a category in quotes");
        return textTest(subject, new ValueTest.KindOf(TextReading.TEXT, category), negated);
    }

    private Condition between(Side subject, boolean negated) {
        Side low = operands.side();
        lexer.expect(Token.AND, "AND and the upper bound");
        Side high = operands.side();
        Condition plain = Tests.between(subject, low, high);
        return negated ? Tests.negate(plain, subject, Condition.and(Tests.hasValue(low), Tests.hasValue(high))) : plain;
    }

    private Condition in(Side subject, boolean negated) {
        if (lexer.isVariable()) {
            Side list = operands.given();
            Condition plain = Tests.compare(subject, Relation.EQUAL, list);
            return negated ? Tests.negate(plain, subject, Tests.hasValue(list)) : plain;
        }
        if (lexer.acceptWord("NETWORK")) {
            return Networks.parse(lexer, operands, subject, negated);
        }
        lexer.expect(Token.OPEN, "'(' and a list of values");
        List<Side> members = new ArrayList<>();
        int room = operands.limits().length();
        int subjectSize = OperandParser.sizeOf(subject.operand());
        do {
            int position = lexer.position();
            Side member = operands.side();
            // Literals share one test of the subject. Any other member takes a copy of it.
            room -= member.isConstant() && member.reading() != Reading.INFERRED ? 0 : subjectSize;
            if (room < 0) {
                throw lexer.error(
                        position,
                        "the list, with its left side repeated for each member, is over the limit of %,d symbols"
                                .formatted(operands.limits().length()));
            }
            members.add(member);
        } while (lexer.accept(Token.COMMA));
        lexer.expect(Token.CLOSE, "',' or ')'");
        Condition plain = Tests.in(subject, members);
        return negated
                ? Tests.negate(
                        plain,
                        subject,
                        Condition.or(members.stream().map(Tests::hasValue).toList()))
                : plain;
    }

    private ValueTest patternTest() {
        Token operator = lexer.token();
        if (!PATTERN_TESTS.contains(operator)) {
            throw lexer.expected("a test, such as =, <, IN, BETWEEN, LIKE or CONTAINS");
        }
        lexer.advance();
        if (lexer.isVariable()) {
            String variable = operands.variable();
            return new ValueTest.Given(variable, new Uses.Fitting(operator, escape(operator), operands.limits()));
        }
        int position = lexer.position();
        if (lexer.token() != Token.TEXT) {
            throw lexer.expected("text in quotes after " + operator);
        }
        String pattern = lexer.text();
        lexer.advance();
        try {
            return operator == Token.MATCHES && lexer.standing() == Standing.STORED
                    ? new ValueTest.Regex(TextReading.TEXT, RegularExpression.compileStored(pattern))
                    : TextPatterns.of(operator, pattern, escape(operator), operands.limits());
        } catch (IllegalArgumentException malformed) {
            throw lexer.error(position, String.valueOf(malformed.getMessage()));
        }
    }

    private OptionalInt escape(Token operator) {
        if ((operator != Token.LIKE && operator != Token.ILIKE) || !lexer.acceptWord("ESCAPE")) {
            return OptionalInt.empty();
        }
        int position = lexer.position();
        String escape = lexer.take(Token.TEXT, "an escape character in quotes");
        if (escape.codePointCount(0, escape.length()) != 1) {
            throw lexer.error(position, "ESCAPE takes exactly one character");
        }
        return OptionalInt.of(escape.codePointAt(0));
    }

    private Condition textTest(Side subject, ValueTest test, boolean negated) {
        Condition plain = Tests.passes(subject, test);
        Condition present = Condition.Constant.TRUE;
        if (test instanceof ValueTest.Given given) {
            int position = operands.lastVariable();
            Datum parameter = params.take(given.variable(), position);
            if (parameter == null) {
                present = new Condition.Assigned(given.variable());
            } else {
                params.lengthen(
                        (long) parameter.values().size() * (OperandParser.sizeOf(subject.operand()) - 1), position);
                plain = Tests.passesAny(subject, testsOf(parameter, given.use(), position));
                present = Condition.of(parameter.isAssigned());
            }
        }
        if (!negated) {
            return plain;
        }
        Condition hasValue = subject.isList()
                ? Tests.hasValue(subject)
                : Tests.passes(subject, test.searchesWords() ? Holds.WORDS : Holds.VALUE);
        return Condition.and(hasValue, present, Condition.not(plain));
    }

    /** Unlike a variable, a parameter is known now, so a value that would pass nothing is refused as a literal is. */
    private List<ValueTest> testsOf(Datum parameter, Use use, int position) {
        try {
            List<ValueTest> tests = use.tests(parameter.values());
            if (tests.size() < parameter.values().size()) {
                parameter.values().forEach(use::check);
            }
            return tests;
        } catch (IllegalArgumentException | EvaluationFailure e) {
            throw lexer.error(position, "in the parameter, " + e.getMessage());
        }
    }

    /** A path on its own asks whether it is {@code TRUE}. A number, text or time on its own is surely a slip. */
    Condition condition(Fragment fragment) {
        if (fragment instanceof Statement statement) {
            return statement.condition();
        } else if (fragment instanceof Side side && side.reading() == Reading.BOOLEAN && !side.given()) {
            return Condition.of(side.equals(Side.of(true)));
        } else if (fragment instanceof Side side && (side.reading() == Reading.INFERRED || side.given())) {
            return Tests.compare(side, Relation.EQUAL, Side.of(true));
        }
        throw lexer.expected("a test after the value, such as =, <, IN, BETWEEN, LIKE or CONTAINS");
    }

    private static @Nullable Relation relationOf(Token operator) {
        return switch (operator) {
            case EQUAL, UNEQUAL -> Relation.EQUAL;
            case LESS -> Relation.LESS;
            case AT_MOST -> Relation.AT_MOST;
            case GREATER -> Relation.GREATER;
            case AT_LEAST -> Relation.AT_LEAST;
            default -> null;
        };
    }
}
