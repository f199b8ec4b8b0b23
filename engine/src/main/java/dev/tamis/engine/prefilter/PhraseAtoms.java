package dev.tamis.engine.prefilter;

import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.ValueTest.Phrase;
import dev.tamis.engine.terms.TermExtractor;
import dev.tamis.engine.words.Stemmer;
import dev.tamis.engine.words.WordBoundaries;

/** Finds the words that a path must have to hold a phrase. */
final class PhraseAtoms {
    private static final int LONGEST_PREFIX = TermExtractor.Cut.PREFIXES.maxLength();

    private PhraseAtoms() {}

    static boolean areExact(Phrase phrase) {
        String words = phrase.words();
        return words.isEmpty()
                || (WordBoundaries.isOneWord(words) && !(phrase.open() && words.length() > LONGEST_PREFIX));
    }

    static Prefilter of(Path path, Phrase phrase) {
        String text = phrase.words();
        if (text.isEmpty()) {
            return Prefilter.FALSE;
        } else if (WordBoundaries.isOneWord(text)) {
            return word(path, phrase, text, true);
        }
        Conjunction words = new Conjunction(2);
        int start = WordBoundaries.nextStart(text, 0);
        while (start < text.length()) {
            int end = WordBoundaries.end(text, start);
            words.add(word(path, phrase, text.substring(start, end), end == text.length()));
            start = WordBoundaries.nextStart(text, end);
        }
        return words.asGiven();
    }

    private static Prefilter word(Path path, Phrase phrase, String word, boolean last) {
        TermExtractor extractor = TermExtractor.Words.of(phrase.form(), last && phrase.open());
        Stemmer stemmer = phrase.form().stemmer();
        if (stemmer != null) {
            return Prefilter.any(stemmer.readings(word).stream()
                    .map(stem -> stem.isEmpty() ? Prefilter.TRUE : new Prefilter.HasText(path, extractor, stem, word))
                    .toList());
        }
        boolean cut = last && phrase.open() && word.length() > LONGEST_PREFIX;
        return new Prefilter.HasText(path, extractor, cut ? word.substring(0, LONGEST_PREFIX) : word);
    }
}
