package dev.tamis.engine.screen;

import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.ValueTest.Phrase;
import dev.tamis.engine.terms.Lens;
import dev.tamis.engine.words.Stemmer;
import dev.tamis.engine.words.Words;

/** Finds the words that a path must have to hold a phrase. */
final class PhraseAtoms {
    private static final int LONGEST_PREFIX = Lens.Cut.PREFIXES.maxLength();

    private PhraseAtoms() {}

    static boolean areExact(Phrase phrase) {
        String words = phrase.words();
        return words.isEmpty() || (Words.isOneWord(words) && !(phrase.open() && words.length() > LONGEST_PREFIX));
    }

    static Screen of(Path path, Phrase phrase) {
        String text = phrase.words();
        if (text.isEmpty()) {
            return Screen.FALSE;
        } else if (Words.isOneWord(text)) {
            return word(path, phrase, text, true);
        }
        Conjunction words = new Conjunction(2);
        int start = Words.nextStart(text, 0);
        while (start < text.length()) {
            int end = Words.end(text, start);
            words.add(word(path, phrase, text.substring(start, end), end == text.length()));
            start = Words.nextStart(text, end);
        }
        return words.asGiven();
    }

    private static Screen word(Path path, Phrase phrase, String word, boolean last) {
        Lens lens = Lens.Words.of(phrase.form(), last && phrase.open());
        Stemmer stemmer = phrase.form().stemmer();
        if (stemmer != null) {
            return Screen.any(stemmer.readings(word).stream()
                    .map(stem -> stem.isEmpty() ? Screen.TRUE : new Screen.HasText(path, lens, stem, word))
                    .toList());
        }
        boolean cut = last && phrase.open() && word.length() > LONGEST_PREFIX;
        return new Screen.HasText(path, lens, cut ? word.substring(0, LONGEST_PREFIX) : word);
    }
}
