package dev.tamis.engine.language;

import java.time.Duration;

/**
 * Bounds on one condition, set well above real use.
 *
 * @param length its characters
 * @param nesting how deep its brackets, operators and steps nest
 * @param numberLength the characters of a number in it
 * @param budget what Saxon, or a transform, may spend on it for one message
 */
public record ConditionLimits(int length, int nesting, int numberLength, Budget budget) {
    public static final ConditionLimits DEFAULT = new ConditionLimits(1 << 20, 200, 1_000);

    /** Throws {@link InvalidCondition} if the text is too long. */
    public void checkLength(Language language, String text) {
        if (text.length() > length) {
            throw new InvalidCondition(
                    language, text, length, "it is longer than the limit of " + length + " characters");
        }
    }

    public ConditionLimits(int length, int nesting, int numberLength) {
        this(length, nesting, numberLength, Budget.DEFAULT);
    }

    public ConditionLimits withBudget(Budget other) {
        return new ConditionLimits(length, nesting, numberLength, other);
    }

    /**
     * Bounds on one evaluation.
     *
     * @param steps the subexpressions evaluated and the items that they give, with more for large items
     * @param bytes the estimated size of any one value, together with all that was put in maps, arrays and new nodes
     * @param output the characters of the result
     * @param time processor time, for work that steps do not count
     */
    public record Budget(long steps, long bytes, long output, Duration time) {
        public static final Budget DEFAULT = new Budget(200_000_000, 256 << 20, 16 << 20, Duration.ofSeconds(10));

        public Budget(long steps, long bytes, Duration time) {
            this(steps, bytes, DEFAULT.output, time);
        }
    }
}
