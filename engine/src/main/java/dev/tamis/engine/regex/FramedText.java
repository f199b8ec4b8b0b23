package dev.tamis.engine.regex;

import dev.tamis.engine.words.CharacterRoles;

/**
 * A view of a text in which RE2/J, whose {@code \b} knows only ASCII, finds the boundaries of any word. Each character
 * becomes four: itself, its {@linkplain OldLetters usual form}, and on either side a frame, which is {@code w} for a
 * character of a word, a line break for a line break, and otherwise a blank. So {@code é!} becomes {@code "wééw !! "}.
 * The {@linkplain Rewriting#framed expression} takes four at a time, and its assertions only ever see frames.
 *
 * <p>It is read in order, or nearly, and belongs to one search.
 */
final class FramedText implements CharSequence {
    static final int WIDTH = 4;

    private final CharSequence text;
    private final int length;

    // The character in view: where it is in the text and in this, and its four.
    private int offset;
    private int start;
    private int units;
    private final char[] framed = new char[WIDTH + 2];

    FramedText(CharSequence text) {
        this.text = text;
        length = Math.toIntExact(2L * text.length() + 2L * text.toString().codePointCount(0, text.length()));
        frame();
    }

    @Override
    public int length() {
        return length;
    }

    @Override
    public char charAt(int index) {
        while (index < start) {
            int before = Character.charCount(Character.codePointBefore(text, offset));
            offset -= before;
            start -= 2 * before + 2;
            frame();
        }
        while (index >= start + 2 * units + 2) {
            offset += units;
            start += 2 * units + 2;
            frame();
        }
        return framed[index - start];
    }

    @Override
    public CharSequence subSequence(int from, int to) {
        return new StringBuilder().append(this, from, to);
    }

    @Override
    public String toString() {
        return subSequence(0, length).toString();
    }

    private void frame() {
        int c = Character.codePointAt(text, offset);
        // Two halves of different pairs must not meet.
        units = Character.toChars(Character.getType(c) == Character.SURROGATE ? '\uFFFD' : c, framed, 1);
        for (int i = 1; i <= units; i++) {
            framed[units + i] = OldLetters.usual(framed[i]);
        }
        char frame = c == '\n' ? '\n' : isInWord(c) ? 'w' : ' ';
        framed[0] = frame == 'w' && changesScript(c) ? ' ' : frame;
        framed[2 * units + 1] = frame;
    }

    /** A word also begins where a script without blanks meets one with them, as {@code Java} does in Chinese. */
    private boolean changesScript(int c) {
        if (offset == 0 || CharacterRoles.isMark(c)) {
            return false;
        }
        int before = Character.codePointBefore(text, offset);
        return CharacterRoles.isUnspaced(before) != CharacterRoles.isUnspaced(c) && isInWord(before);
    }

    private static boolean isInWord(int c) {
        return c == '_' || CharacterRoles.isInWord(c);
    }
}
