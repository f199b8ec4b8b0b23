package dev.tamis.engine.words;

import org.jspecify.annotations.Nullable;

/**
 * The form in which {@code CONTAINS} sees a value's words.
 *
 * @param prose whether the value is HTML, of which only the text counts
 * @param stemmer null if words are not cut to their stems
 */
public record WordForm(boolean prose, @Nullable Stemmer stemmer) {
    public static final WordForm PLAIN = new WordForm(false, null);

    public boolean isPlain() {
        return !prose && stemmer == null;
    }

    public WordForm ofProse() {
        return new WordForm(true, stemmer);
    }

    /** Returns the folded text in which phrases are sought. */
    public String fold(String value) {
        String text = prose ? Html.textWithSeams(value) : value;
        return stemmer == null
                ? Folding.fold(text)
                : String.join(String.valueOf(WordBoundaries.BETWEEN_VALUES), stemmer.readings(text));
    }
}
