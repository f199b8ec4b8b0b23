package dev.tamis.engine.tape;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.value.ShortTexts;
import dev.tamis.engine.value.Words;
import java.util.Arrays;

/**
 * The wanted text of one message, in document order, so that an element's text is one stretch of it however much is
 * nested there. Marks record where tags stood, or where JSON values end, for the sake of {@code CONTAINS}.
 */
final class TextBuffer {
    private static final int INITIAL_CHARACTERS = 1 << 12;
    private static final int RETAINED_CHARACTERS = 1 << 20;

    private final IntArrayList marks = new IntArrayList();
    private char[] characters = new char[INITIAL_CHARACTERS];
    private int length;

    int length() {
        return length;
    }

    void append(char[] source, int start, int count) {
        reserve(count);
        System.arraycopy(source, start, characters, length, count);
        length += count;
    }

    void markTag() {
        if (marks.isEmpty() || marks.get(marks.size() - 1) != length) {
            marks.add(length);
        }
    }

    /** Ends a JSON value with a filler, so that an object holding only {@code ""} still has a stretch of text. */
    void markValue() {
        reserve(1);
        marks.add(length++);
    }

    String between(int start, int end) {
        return new String(characters, start, end - start);
    }

    long pack(int start, int end) {
        return ShortTexts.pack(characters, start, end);
    }

    String withBlanksForTags(int start, int end) {
        StringBuilder text = new StringBuilder(end - start + 16);
        int from = start;
        for (int i = firstMarkFrom(start); i < marks.size() && marks.get(i) < end; i++) {
            text.append(characters, from, marks.get(i) - from).append(' ');
            from = marks.get(i);
        }
        return text.append(characters, from, end - from).toString();
    }

    String foldValues(int start, int end) {
        StringBuilder folded = new StringBuilder(end - start);
        int from = start;
        for (int i = firstMarkFrom(start); i < marks.size() && marks.get(i) < end; i++) {
            folded.append(Words.fold(between(from, marks.get(i)))).append(Words.BETWEEN_VALUES);
            from = marks.get(i) + 1;
        }
        return folded.toString();
    }

    /** Drops the text from an offset on. */
    void truncate(int offset) {
        marks.elementsCount = firstMarkFrom(offset);
        length = offset;
    }

    void clear() {
        if (characters.length > RETAINED_CHARACTERS) {
            characters = new char[INITIAL_CHARACTERS];
            marks.release();
        }
        marks.elementsCount = 0;
        length = 0;
    }

    private int firstMarkFrom(int offset) {
        int found = Arrays.binarySearch(marks.buffer, 0, marks.size(), offset);
        return found < 0 ? ~found : found;
    }

    private void reserve(int count) {
        if (count > characters.length - length) {
            characters = Arrays.copyOf(characters, Math.max(length + count, characters.length * 2));
        }
    }
}
