package dev.tamis.engine.language.filter;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.language.Standing;
import dev.tamis.engine.language.Substitution;
import org.jspecify.annotations.Nullable;

/** Compiles filters. It is thread-safe. */
public final class FilterLanguage {
    private final ConditionLimits limits;
    private final Standing standing;

    public FilterLanguage(ConditionLimits limits) {
        this(limits, Standing.STORED);
    }

    public FilterLanguage(ConditionLimits limits, Standing standing) {
        this.limits = limits;
        this.standing = standing;
    }

    public Standing standing() {
        return standing;
    }

    /** Returns the condition, or throws {@link InvalidCondition}. */
    public Condition compile(Definition filter) {
        if (filter.text().length() > limits.length()) {
            throw new InvalidCondition(
                    Language.FILTER,
                    filter.text(),
                    limits.length(),
                    "the condition is longer than the limit of %,d characters".formatted(limits.length()));
        }
        return parser(filter, null).filter();
    }

    /** Returns the parts of a filter that compiles, as they were written. */
    public Clause outline(Definition filter) {
        Outliner outliner = new Outliner(filter.text());
        ConditionParser parser = parser(filter, outliner);
        parser.filter();
        return outliner.whole(parser::condition);
    }

    /** Returns a path that stands alone, or throws {@link InvalidCondition}. */
    public Path path(String text) {
        return parser(Definition.of(Language.FILTER, text), null).pathAlone();
    }

    /** Returns a path of a {@code select}, or throws {@link InvalidCondition}. */
    public Path selected(String text) {
        try {
            if (text.length() > limits.length()) {
                throw new InvalidCondition(Language.FILTER, text, 0, "it is longer than a condition may be");
            }
            Lexer lexer = new Lexer(text, standing);
            if (lexer.isHeaderCall()) {
                throw lexer.error(0, "a header is no part of the body");
            } else if (lexer.isJsonCall()) {
                throw lexer.error(0, "a text is kept whole or not at all, so json() cannot be selected");
            }
            return path(text);
        } catch (InvalidCondition e) {
            throw new InvalidCondition("select", text, e.column() - 1, e.reason());
        }
    }

    private ConditionParser parser(Definition filter, @Nullable Outliner outliner) {
        return new ConditionParser(
                new Lexer(filter.text(), standing), limits, new Substitution(filter, limits), outliner);
    }
}
