package dev.tamis.engine.explain;

import dev.tamis.engine.condition.ValueTest.Phrase;
import dev.tamis.engine.value.PhraseSearch;
import dev.tamis.engine.words.Folding;
import dev.tamis.engine.words.WordForm;
import org.jspecify.annotations.Nullable;

/** Says why a text that a person would say has a phrase does not. */
final class PhraseCauses {
    private PhraseCauses() {}

    /** Takes the text that came nearest, and the words that say where and what it is. */
    static @Nullable Cause of(Phrase phrase, String text, String fact) {
        String words = Folding.phrase(phrase.words());
        if (words.matches("(?s).*(?:\\p{L}[*%]|[*%]\\p{L}|\\d\\*).*")) {
            return ofWildcard(words);
        }
        String folded = new WordForm(phrase.form().prose(), null).fold(text);
        String has = fact + ", which has " + quoted(words);
        if (words.isEmpty()) {
            return null;
        } else if (PhraseSearch.holds(folded, words, true)) {
            return Cause.Kind.PART_OF_VALUE.because(has + " only within a longer word. "
                    + (phrase.form().stemmer() == null
                            ? "CONTAINS finds whole words; stem() finds a word's other forms, and prefix() any ending."
                            : "That word has another stem; prefix() finds any ending."));
        } else if (folded.contains(words)) {
            return Cause.Kind.PART_OF_VALUE.because(
                    has + " only within a longer word. CONTAINS starts at a word; ILIKE with % finds any part.");
        } else if (phrase.form().prose() && PhraseSearch.holds(Folding.fold(text), words, phrase.open())) {
            return Cause.Kind.PART_OF_VALUE.because(has + " only in its markup, which prose() leaves out.");
        }
        return null;
    }

    private static Cause ofWildcard(String words) {
        String start = words.substring(0, words.length() - 1);
        return Cause.Kind.PART_OF_VALUE.because(
                "CONTAINS has no wildcards, so it seeks " + quoted(words) + " as written. "
                        + (start.contains("*") || start.contains("%")
                                ? "Use prefix() for a word's start, or ILIKE with % for any part."
                                : "To let the last word go on, write prefix(" + quoted(start) + ")."));
    }

    private static String quoted(String words) {
        return Wording.quoted(Wording.value(words));
    }
}
