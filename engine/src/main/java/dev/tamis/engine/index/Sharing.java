package dev.tamis.engine.index;

/**
 * How many subscriptions must share something before rows are filed under a derivation. A derivation that few share
 * costs more than verifying those few.
 *
 * @param term for the term that the key has before it
 */
public record Sharing(int formula, int items, int term) {
    public static final int FEW = 8;
    public static final int NEVER = Integer.MAX_VALUE;
    static final Sharing AT_ONCE = new Sharing(1, 1, 1);
}
