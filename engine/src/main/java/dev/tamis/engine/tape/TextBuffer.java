package dev.tamis.engine.tape;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.value.ShortTexts;
import dev.tamis.engine.value.Texts;
import dev.tamis.engine.words.Folding;
import dev.tamis.engine.words.TagRun;
import dev.tamis.engine.words.WordBoundaries;
import dev.tamis.engine.words.WordForm;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The wanted text of one message, in document order, so that an element's text is one stretch of it however much is
 * nested there. Marks record where tags stood, or where JSON values end, for the sake of {@code CONTAINS}.
 */
final class TextBuffer {
    private static final int INITIAL_CHARACTERS = 1 << 12;
    private static final int RETAINED_CHARACTERS = 1 << 20;

    private final IntArrayList marks = new IntArrayList();
    private final TagRun tags = new TagRun();
    private final long most;

    /** For each mark of tags, whether they make a seam. */
    private BitSet seams = new BitSet();

    private char[] characters = new char[INITIAL_CHARACTERS];
    private int length;

    /** Takes the most characters that it will be given, past which it need not grow ahead. */
    TextBuffer(long most) {
        this.most = most;
    }

    int length() {
        return length;
    }

    void append(char[] source, int start, int count) {
        reserve(count + 1); // Or else the filler after a long value would have the buffer copied once more.
        System.arraycopy(source, start, characters, length, count);
        length += count;
    }

    void markStartTag(String name) {
        markTag();
        tags.startElement(name);
        seams.set(marks.size() - 1, tags.isSeam());
    }

    void markEndTag() {
        markTag();
        tags.endElement();
        seams.set(marks.size() - 1, tags.isSeam());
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

    String withGapsForTags(int start, int end) {
        StringBuilder text = new StringBuilder(end - start + 16);
        int from = start;
        for (int i = firstMarkFrom(start + 1); i < marks.size() && marks.get(i) < end; i++) {
            text.append(characters, from, marks.get(i) - from).append(gapAt(i));
            from = marks.get(i);
        }
        return text.append(characters, from, end - from).toString();
    }

    String foldValues(int start, int end, WordForm form) {
        StringBuilder folded = new StringBuilder(end - start);
        int from = start;
        for (int i = firstMarkFrom(start); i < marks.size() && marks.get(i) < end; i++) {
            folded.append(form.fold(between(from, marks.get(i)))).append(WordBoundaries.BETWEEN_VALUES);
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
            seams = new BitSet();
        }
        tags.clear();
        marks.elementsCount = 0;
        length = 0;
    }

    private void markTag() {
        if (marks.isEmpty() || marks.get(marks.size() - 1) != length) {
            marks.add(length);
            tags.restart();
        }
    }

    /** A seam beside a blank would fold to a blank, and only cost an ASCII text its fast path. */
    private char gapAt(int mark) {
        int at = marks.get(mark);
        return seams.get(mark) && !Texts.isBlank(characters[at - 1]) && !Texts.isBlank(characters[at])
                ? Folding.RAW_SEAM
                : ' ';
    }

    private int firstMarkFrom(int offset) {
        int found = Arrays.binarySearch(marks.buffer, 0, marks.size(), offset);
        return found < 0 ? ~found : found;
    }

    private void reserve(int count) {
        if (count > characters.length - length) {
            int grown = (int) Math.min(most, characters.length + characters.length / 2L);
            characters = Arrays.copyOf(characters, Math.max(length + count, grown));
        }
    }
}
