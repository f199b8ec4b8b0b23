package dev.tamis.engine.language.filter;

import dev.tamis.engine.condition.Comparison.Reading;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Operand.Operation;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Substitution;
import dev.tamis.engine.language.filter.Fragment.Side;
import dev.tamis.engine.language.filter.Fragment.Span;
import dev.tamis.engine.value.Operations;
import dev.tamis.engine.value.Value;
import dev.tamis.engine.variables.Datum;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Parses the half of a filter that gives values, and folds constants so that the index sees {@code price < 10 * 2} as
 * a threshold.
 *
 * <pre>
 * sum     = product {("+" | "-") product}
 * product = signed {("*" | "/" | "%") signed}
 * signed  = ("+" | "-") signed | literal | function | path | "(" or ")"
 * </pre>
 */
final class OperandParser {
    private static final RecentNames RECENT = new RecentNames();

    private final Lexer lexer;
    private final ConditionLimits limits;
    private final Substitution params;
    private final Supplier<Fragment> bracketed;
    private PathOrigin origin = PathOrigin.BODY;
    private int nesting;
    private int variables;
    private int lastVariable;
    private long copies;
    private @Nullable Datum lastParameter;

    OperandParser(Lexer lexer, ConditionLimits limits, Substitution params, Supplier<Fragment> bracketed) {
        this.params = params;
        this.lexer = lexer;
        this.limits = limits;
        this.bracketed = bracketed;
    }

    ConditionLimits limits() {
        return limits;
    }

    Side side() {
        int position = lexer.position();
        return side(sum(), position);
    }

    Side side(Fragment fragment, int position) {
        if (fragment instanceof Side side) {
            return side;
        }
        throw lexer.error(
                position,
                fragment instanceof Span
                        ? "an INTERVAL can only be added to or taken from a time, such as now()"
                        : "expected a value, but found a condition");
    }

    /** Parses one level deeper. Every later stage recurses over the tree, so this limit protects their stacks too. */
    Fragment nested(Supplier<Fragment> parser) {
        deepen();
        Fragment fragment = parser.get();
        nesting--;
        return fragment;
    }

    /** Parses the inside of an {@code ANY} or {@code ALL}, where paths start at the item. */
    Fragment withinItem(Supplier<Fragment> parser) {
        PathOrigin outer = origin;
        origin = PathOrigin.HERE;
        Fragment fragment = nested(parser);
        origin = outer;
        return fragment;
    }

    Fragment sum() {
        int outer = nesting;
        Fragment left = product();
        while (lexer.token() == Token.PLUS || lexer.token() == Token.MINUS) {
            Operation operation = lexer.token() == Token.PLUS ? Operation.ADD : Operation.SUBTRACT;
            int position = operator();
            Fragment right = product();
            if (left instanceof Side time && time.reading() == Reading.TIME && right instanceof Span span) {
                BigDecimal shift = operation == Operation.ADD
                        ? span.millis()
                        : span.millis().negate();
                left = Conversions.shifted(time, shift);
            } else {
                left = apply(operation, position, List.of(left, right));
            }
        }
        nesting = outer;
        return left;
    }

    Path path() {
        return new PathParser(lexer, origin, depth -> checkNesting(nesting + depth)).path();
    }

    /** Takes the path after {@code ANY} or {@code ALL}, where {@code json (x)} is a field and the condition on it. */
    Path items() {
        PathParser parser = new PathParser(lexer, origin, depth -> checkNesting(nesting + depth));
        return (lexer.isJsonCall() || lexer.isPreviousCall()) && !lexer.goesOnAfterBrackets()
                ? parser.plainPath()
                : parser.path();
    }

    /** Takes a variable or a parameter, as a side of a test. */
    Side given() {
        int position = lexer.position();
        String name = variable();
        Datum parameter = params.take(name, position);
        lastParameter = parameter;
        return parameter == null ? new Side(new Operand.Variable(name), Reading.INFERRED) : Side.of(parameter);
    }

    /** Takes a variable or a parameter, and returns its name. */
    String variable() {
        int position = lexer.position();
        String name = new PathParser(lexer, origin, depth -> checkNesting(nesting + depth))
                .variable()
                .intern();
        variables += params.has(name) ? 0 : 1;
        lastVariable = position;
        return name;
    }

    /** Returns the position of the variable or parameter that was taken last. */
    int lastVariable() {
        return lastVariable;
    }

    /** Returns all of the parameter that was last taken as a side, objects included. */
    @Nullable
    Datum lastParameter() {
        return lastParameter;
    }

    /** Returns how many variables have been taken so far. */
    int variables() {
        return variables;
    }

    private Fragment product() {
        Fragment left = signed();
        while (lexer.token() == Token.TIMES || lexer.token() == Token.DIVIDED || lexer.token() == Token.PERCENT) {
            Operation operation = lexer.token() == Token.TIMES
                    ? Operation.MULTIPLY
                    : lexer.token() == Token.DIVIDED ? Operation.DIVIDE : Operation.REMAINDER;
            int position = operator();
            left = apply(operation, position, List.of(left, signed()));
        }
        return left;
    }

    private Fragment signed() {
        int position = lexer.position();
        return switch (lexer.token()) {
            case PLUS, MINUS -> {
                Operation operation = lexer.token() == Token.PLUS ? Operation.ADD : Operation.SUBTRACT;
                lexer.advance();
                yield apply(operation, position, List.of(Side.of(BigDecimal.ZERO), nested(this::signed)));
            }
            case OPEN -> {
                lexer.advance();
                Fragment inner = nested(bracketed);
                lexer.expect(Token.CLOSE, "')'");
                yield inner;
            }
            case NUMBER, TEXT, TRUE, FALSE -> Literals.plain(lexer, limits);
            case NULL -> throw lexer.error(position, "NULL is no value; write IS NULL or IS NOT NULL");
            case DOT ->
                throw lexer.error(
                        position,
                        "a filter's path starts with a name, and has no '..': it sees only what is within"
                                + " the message, which under --each is one item");
            case NAME -> lexer.isVariable() ? given() : named();
            case DOLLAR -> given();
            case QUOTED_NAME, AT, THIS, TIMES -> Side.of(path());
            default ->
                throw lexer.expected(
                        lexer.token().isKeyword()
                                ? "a value or a name (a reserved word goes in backticks)"
                                : "a value or a name");
        };
    }

    private Fragment named() {
        char next = lexer.peek();
        if ((next == '\'' || next == '"') && (lexer.isWord("TIMESTAMP") || lexer.isWord("INTERVAL"))) {
            return Literals.temporal(lexer, limits);
        } else if (next == '(' && !lexer.isHeaderCall() && !lexer.isJsonCall() && !lexer.isPreviousCall()) {
            return nested(this::function);
        }
        boolean alone = origin == PathOrigin.BODY && next != '.' && next != '[' && next != '(';
        return alone ? RECENT.take(lexer, () -> Side.of(path())) : Side.of(path());
    }

    private Fragment function() {
        int position = lexer.position();
        String name = lexer.take(Token.NAME, "a function");
        lexer.advance();
        Fragment result = switch (name.toLowerCase(Locale.ROOT)) {
            case "now" -> new Side(new Operand.Time(BigDecimal.ZERO, true), Reading.TIME);
            case "count" -> new Side(new Operand.Count(path()), Reading.NUMBER);
            case "lower" -> apply(Operation.LOWER, position, arguments(1));
            case "upper" -> apply(Operation.UPPER, position, arguments(1));
            case "text", "prose", "epoch", "epoch_ms" ->
                Conversions.of(Operation.valueOf(name.toUpperCase(Locale.ROOT)), argument(side(), position));
            case "stem", "prefix" -> throw lexer.error(position, name + "() can only follow CONTAINS");
            case "length" -> apply(Operation.LENGTH, position, arguments(1));
            case "abs" -> apply(Operation.ABS, position, arguments(1));
            case "distance" -> apply(Operation.DISTANCE, position, arguments(4));
            case "inside" -> new Fragment.Statement(Inside.parse(lexer, this, position));
            case "header" -> throw lexer.expected("the header's name in quotes");
            default ->
                throw lexer.error(
                        position,
                        "unknown function '" + name
                                + "'; there are abs, count, distance, epoch, epoch_ms, header, inside, json,"
                                + " length, lower, now, previous, prose, text and upper");
        };
        if (!lexer.accept(Token.CLOSE)) {
            throw lexer.expected("')' to end " + name + "(");
        }
        return result;
    }

    Side argument(Fragment argument, int position) {
        Side side = side(argument, position);
        if (side.reading() == Reading.TIME) {
            throw lexer.error(position, "a time can only be compared, or moved by an INTERVAL");
        }
        // A bracket on the left of a chain sinks with each operator, long after the parser has left it.
        checkNesting(depthOf(side.operand()));
        return side;
    }

    private List<Fragment> arguments(int count) {
        List<Fragment> arguments = new ArrayList<>(List.of(side()));
        while (arguments.size() < count) {
            if (!lexer.accept(Token.COMMA)) {
                throw lexer.expected("',' and argument " + (arguments.size() + 1) + " of " + count);
            }
            arguments.add(side());
        }
        return arguments;
    }

    private Side apply(Operation operation, int position, List<Fragment> arguments) {
        List<Operand> operands = new ArrayList<>();
        boolean constant = true;
        for (Fragment argument : arguments) {
            Side side = argument(argument, position);
            operands.add(side.operand());
            constant &= side.isConstant();
        }
        Value folded = constant ? Operations.apply(operation, valuesOf(arguments)) : null;
        Operand call = new Operand.Call(operation, List.copyOf(operands));
        if (operation == Operation.LOWER || operation == Operation.UPPER) {
            return new Side(folded == null ? call : new Operand.Text(folded.text(TextReading.TEXT)), Reading.INFERRED);
        }
        return folded == null ? new Side(call, Reading.NUMBER) : Side.of(Objects.requireNonNull(folded.decimal()));
    }

    private static List<Value> valuesOf(List<Fragment> constants) {
        return constants.stream()
                .map(side -> Objects.requireNonNull(((Side) side).constant()))
                .toList();
    }

    /** Counts one more copy of a subject, in a list whose members each take one. */
    void repeat(Side subject, int position) {
        copies += sizeOf(subject.operand());
        if (copies > limits.length()) {
            throw lexer.error(
                    position,
                    "the list, with its left side repeated for each member, is over the limit of %,d symbols"
                            .formatted(limits.length()));
        }
    }

    static int sizeOf(Operand operand) {
        if (operand instanceof Operand.Call call) {
            return 1 + call.arguments().stream().mapToInt(OperandParser::sizeOf).sum();
        }
        Path path = operand instanceof Operand.Values values
                ? values.path()
                : operand instanceof Operand.Count count ? count.path() : Path.HERE;
        return 1
                + path.steps().stream()
                        .mapToInt(step -> 1 + step.indexes().size())
                        .sum();
    }

    private static int depthOf(Operand operand) {
        int depth = 0;
        if (operand instanceof Operand.Call call) {
            for (Operand argument : call.arguments()) {
                depth = Math.max(depth, 1 + depthOf(argument));
            }
        }
        return depth;
    }

    /** Takes a binary operator, which puts all that came before it one level deeper, and returns its position. */
    private int operator() {
        int position = lexer.position();
        deepen();
        lexer.advance();
        return position;
    }

    private void deepen() {
        checkNesting(nesting++);
    }

    private void checkNesting(int depth) {
        if (depth >= limits.nesting()) {
            throw lexer.error(
                    lexer.position(), "the condition nests deeper than the limit of " + limits.nesting() + " levels");
        }
    }
}
