package dev.tamis.engine.language.filter;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.Use;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.ValueTest.Phrase;
import dev.tamis.engine.language.filter.Fragment.Side;
import dev.tamis.engine.words.Stemmer;
import dev.tamis.engine.words.WordForm;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Parses what follows {@code CONTAINS}.
 *
 * <pre>
 * sought = text | PREFIX "(" text ")" | STEM "(" text "," text ")"
 * text   = quoted | variable
 * </pre>
 */
final class PhraseParser {
    private static final String EMPTY = "the phrase is empty";

    private final Lexer lexer;
    private final OperandParser operands;

    /** Puts the subject to a test, which is negated or not. */
    private final BiFunction<ValueTest, Boolean, Condition> tester;

    /** A variable's values as phrases. What is no text, or is empty once folded, passes nothing. */
    private record Seeking(WordForm form, boolean open) implements Use {
        @Override
        public List<ValueTest> tests(List<Object> values) {
            return values.stream()
                    .filter(String.class::isInstance)
                    .map(text -> Phrase.of((String) text, form, open))
                    .filter(phrase -> !phrase.words().isEmpty())
                    .map(ValueTest.class::cast)
                    .toList();
        }

        @Override
        public void check(Object value) {
            if (value instanceof String && tests(List.of(value)).isEmpty()) {
                throw new IllegalArgumentException(EMPTY);
            }
            Use.super.check(value);
        }

        @Override
        public boolean searchesWords() {
            return true;
        }
    }

    PhraseParser(Lexer lexer, OperandParser operands, BiFunction<ValueTest, Boolean, Condition> tester) {
        this.lexer = lexer;
        this.operands = operands;
        this.tester = tester;
    }

    Condition sought(boolean negated) {
        boolean open = lexer.isWord("PREFIX");
        if (!(open || lexer.isWord("STEM")) || lexer.peek() != '(') {
            return tester.apply(
                    text("text in quotes, prefix() or stem() after CONTAINS", false)
                            .apply(WordForm.PLAIN),
                    negated);
        }
        lexer.advance();
        lexer.advance();
        Function<WordForm, ValueTest> test = text("the phrase in quotes", open);
        Condition condition = open ? tester.apply(test.apply(WordForm.PLAIN), negated) : inLanguage(test, negated);
        lexer.expect(Token.CLOSE, "')'");
        return condition;
    }

    private Function<WordForm, ValueTest> text(String expected, boolean open) {
        if (lexer.isVariable()) {
            String variable = operands.variable();
            return form -> new ValueTest.Given(variable, new Seeking(form, open));
        }
        int position = lexer.position();
        String text = lexer.take(Token.TEXT, expected);
        return form -> {
            Phrase phrase = Phrase.of(text, form, open);
            if (phrase.words().isEmpty()) {
                lexer.refuseIfNew(position, EMPTY);
            }
            return phrase;
        };
    }

    private Condition inLanguage(Function<WordForm, ValueTest> test, boolean negated) {
        lexer.expect(Token.COMMA, "',' and a language, such as 'en'");
        int position = lexer.position();
        Side language = operands.side();
        if (language.operand() instanceof Operand.Variable) {
            return inAnyLanguage(language, test, negated);
        }
        Stemmer stemmer = language.operand() instanceof Operand.Text code ? Stemmer.of(code.text()) : null;
        if (stemmer == null) {
            throw lexer.error(
                    position,
                    (language.given() ? "in the parameter, " : "") + "expected one of these languages as text: "
                            + Stream.of(Stemmer.values()).map(Stemmer::code).collect(Collectors.joining(", ")));
        }
        return tester.apply(test.apply(new WordForm(false, stemmer)), negated);
    }

    /** Makes a branch for each language, of which the context index keeps those that the variable names. */
    private Condition inAnyLanguage(Side variable, Function<WordForm, ValueTest> test, boolean negated) {
        List<Condition> named = new ArrayList<>();
        List<Condition> branches = new ArrayList<>();
        for (Stemmer stemmer : Stemmer.values()) {
            Condition isNamed = Tests.passes(variable, new ValueTest.TextIn(TextReading.LOWER, Set.of(stemmer.code())));
            Condition branch = tester.apply(test.apply(new WordForm(false, stemmer)), negated);
            named.add(isNamed);
            branches.add(negated ? Condition.or(Condition.not(isNamed), branch) : Condition.and(isNamed, branch));
        }
        return negated ? Condition.and(Condition.or(named), Condition.and(branches)) : Condition.or(branches);
    }
}
