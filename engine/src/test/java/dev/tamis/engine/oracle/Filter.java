package dev.tamis.engine.oracle;

import java.util.List;

/** The syntax of a filter. It shares nothing with the engine's own tree, so that they cannot share a mistake. */
public sealed interface Filter {
    record Constant(boolean value) implements Filter {}

    record And(List<Filter> parts) implements Filter {}

    record Or(List<Filter> parts) implements Filter {}

    record Not(Filter inner) implements Filter {}

    record Exists(Term.Path path) implements Filter {}

    record IsNull(Term.Path path, boolean negated) implements Filter {}

    record Distinct(Term left, Term right, boolean negated) implements Filter {}

    record Any(Term.Path path, Filter inner) implements Filter {}

    record All(Term.Path path, Filter inner) implements Filter {}

    /** A term standing alone. */
    record Flag(Term term) implements Filter {}

    record Test(Term subject, Check check, boolean negated) implements Filter {}

    /** What a test asks of its subject. */
    sealed interface Check {}

    /** The operator is one of {@code = < <= > >=}, and only {@code =} has a negated form. */
    record Compare(String operator, Term other) implements Check {}

    record Between(Term low, Term high) implements Check {}

    record In(List<Term> list) implements Check {}

    /** The escape is one character, or empty. */
    record Like(String pattern, String escape, boolean ignoreCase) implements Check {}

    record Matches(String regex) implements Check {}

    record Contains(String phrase) implements Check {}

    record InNetwork(List<Term> networks) implements Check {}

    /** The phrase is a text or a variable. */
    record Prefix(Term phrase) implements Check {}

    /** The phrase and the language are each a text or a variable. */
    record Stems(Term phrase, Term language) implements Check {}

    record KindOf(String kind) implements Check {}

    /** A variable after {@code IN}, {@code LIKE}, {@code ILIKE}, {@code CONTAINS} or {@code KIND OF}. */
    record Given(String keyword, Term.Variable variable) implements Check {}

    static Filter and(Filter... parts) {
        return new And(List.of(parts));
    }

    static Filter test(Term subject, Check check) {
        return new Test(subject, check, false);
    }

    static Filter compare(Term left, String operator, Term right) {
        return test(left, new Compare(operator, right));
    }
}
