package dev.tamis.engine.value;

import dev.tamis.engine.condition.Checkpoints;
import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.condition.ValueTest.Phrase;
import dev.tamis.engine.words.CharacterRoles;
import dev.tamis.engine.words.WordBoundaries;

/** When a folded text holds a folded phrase: it starts between words, and ends so too unless its end is open. */
public final class PhraseSearch {
    /** How often a search over seams may read each character, on average. No phrase of up to this length needs more. */
    private static final long READS = 100;

    /** A shorter text has the budget of one this long. */
    private static final int SHORT_TEXT = 10_000;

    private PhraseSearch() {}

    /** Takes a text in the phrase's form. */
    public static boolean holds(String text, Phrase phrase) {
        return phrase.sought().stream().anyMatch(sought -> holds(text, sought, phrase.open()));
    }

    public static boolean holds(String text, String phrase, boolean open) {
        return Occurrences.any(text, phrase, at -> fits(text, at, at + phrase.length(), phrase, open))
                || holdsOverSeams(text, phrase, open);
    }

    /** Looks at one offset, which may lie outside the text, and over no seam. */
    public static boolean holdsAt(String text, String phrase, boolean open, int at) {
        return text.startsWith(phrase, at) && fits(text, at, at + phrase.length(), phrase, open);
    }

    /** Looks only where the phrase would lie over a seam. */
    public static boolean holdsOverSeams(String text, String phrase, boolean open) {
        // Each character of the phrase may have a seam before it.
        long budget = 2 * READS * Math.max(SHORT_TEXT, text.length());
        long checkpoint = READS * SHORT_TEXT;
        long reads = 0;
        int after = 0;
        for (int seam = text.indexOf(WordBoundaries.SEAM); seam >= 0; seam = text.indexOf(WordBoundaries.SEAM, after)) {
            for (int start = Math.max(after, seam - phrase.length() + 1); start < seam; start++) {
                int end = WordBoundaries.cuts(text, start) ? ~start : endOver(text, start, phrase);
                if (end >= 0 && fits(text, start, end, phrase, open)) {
                    return true;
                }
                reads += (end < 0 ? ~end : end) - start;
                if (reads > budget) {
                    throw EvaluationFailure.overBudget(READS + " steps a character for CONTAINS");
                } else if (reads > checkpoint) {
                    checkpoint = reads + READS * SHORT_TEXT;
                    Checkpoints.pass();
                }
            }
            after = seam + 1;
        }
        return false;
    }

    /** Returns where the phrase ends if it stands at the offset, and otherwise the complement of where they differ. */
    private static int endOver(String text, int start, String phrase) {
        int at = start;
        for (int next = 0; next < phrase.length(); at++) {
            if (at == text.length()) {
                return ~at;
            } else if (text.charAt(at) == WordBoundaries.SEAM) {
                next += phrase.charAt(next) == ' ' ? 1 : 0;
            } else if (text.charAt(at) != phrase.charAt(next++)) {
                return ~at;
            }
        }
        return at;
    }

    private static boolean fits(String text, int start, int end, String phrase, boolean open) {
        return !WordBoundaries.cuts(text, start)
                && (open || !(WordBoundaries.cuts(text, end) || dropsMark(text, end, phrase)));
    }

    /** Where each character is a word, so is a mark. A lone character is found as the index finds it, marked or not. */
    private static boolean dropsMark(String text, int end, String phrase) {
        return end < text.length() && CharacterRoles.isMark(text.codePointAt(end)) && !WordBoundaries.isOneWord(phrase);
    }
}
