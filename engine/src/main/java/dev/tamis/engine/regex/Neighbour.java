package dev.tamis.engine.regex;

import dev.tamis.engine.regex.Regexp.Assertion;
import dev.tamis.engine.words.CharacterRoles;

/** All that an assertion needs to know of the character before a place. */
enum Neighbour {
    NONE,
    LINE_BREAK,
    WORD,
    /** Part of a word, in a script that puts no blanks between them. */
    UNSPACED_WORD,
    OTHER;

    /** Stands for the character after the last. */
    static final int END = -1;

    static Neighbour of(int c) {
        if (c == END || c == '\n') {
            return c == END ? NONE : LINE_BREAK;
        } else if (c != '_' && !CharacterRoles.isInWord(c)) {
            return OTHER;
        }
        return CharacterRoles.isUnspaced(c) ? UNSPACED_WORD : WORD;
    }

    /** Returns the bits of the assertions that hold between this and a character. */
    int assertionsBefore(int c) {
        Neighbour next = of(c);
        // A word also begins where a script without blanks meets one with them, as Java does in Chinese.
        boolean edge = isWord() != next.isWord() || (isWord() && this != next && !CharacterRoles.isMark(c));
        return (edge ? Assertion.WORD_EDGE : Assertion.NO_WORD_EDGE).bit()
                | bits(Assertion.TEXT_START, Assertion.LINE_START)
                | next.bits(Assertion.TEXT_END, Assertion.LINE_END);
    }

    private int bits(Assertion ofText, Assertion ofLine) {
        return this == NONE ? ofText.bit() | ofLine.bit() : this == LINE_BREAK ? ofLine.bit() : 0;
    }

    private boolean isWord() {
        return this == WORD || this == UNSPACED_WORD;
    }
}
