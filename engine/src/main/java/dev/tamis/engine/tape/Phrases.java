package dev.tamis.engine.tape;

import com.carrotsearch.hppc.BitMixer;
import dev.tamis.engine.condition.ValueTest.Phrase;
import dev.tamis.engine.value.PhraseSearch;
import dev.tamis.engine.words.WordBoundaries;

/**
 * Finds phrases in one message's folded texts. A longer text has both more candidates and more to scan, so scanning for
 * each would cost the square of its length. The longest text therefore gets an index, once it has been scanned often
 * enough to pay for one.
 *
 * <p>The index cuts the text into blocks of {@value #BLOCK} characters. Wherever a phrase of at least {@value
 * #SHORTEST_PHRASE} stands, it covers a whole block that starts at one of its first {@value #BLOCK} characters.
 */
public final class Phrases {
    static final int SCANS_BEFORE_INDEX = 12;

    private static final int BLOCK = 4;
    private static final int SHORTEST_PHRASE = 2 * BLOCK - 1;

    /** Trying a phrase at each equal block can cost the product of both lengths. */
    private static final int LONGEST_PHRASE = 64;

    /** The index takes up to 16 bytes for a block. One that has grown beyond so many is dropped after its message. */
    private static final int RETAINED_BLOCKS = 1 << 15;

    private final boolean indexes;
    private Chains byBlock = new Chains();
    private String longest = "";
    private int scans;
    private boolean hasSeams;

    Phrases(boolean indexes) {
        this.indexes = indexes;
    }

    /** As {@link PhraseSearch} does. A text is known by its identity, since comparing two would cost as much as a scan. */
    public boolean holds(String text, Phrase phrase) {
        for (int i = 0; i < phrase.sought().size(); i++) {
            if (holds(text, phrase.sought().get(i), phrase.open())) {
                return true;
            }
        }
        return false;
    }

    boolean holds(String text, String phrase, boolean open) {
        if (indexes && text.length() > longest.length()) {
            longest = text;
            scans = 0;
        }
        if (text != longest || phrase.length() < SHORTEST_PHRASE || phrase.length() > LONGEST_PHRASE) {
            return PhraseSearch.holds(text, phrase, open);
        } else if (scans == SCANS_BEFORE_INDEX) {
            return lookUp(phrase, open) || (hasSeams && PhraseSearch.holdsOverSeams(text, phrase, open));
        } else if (++scans == SCANS_BEFORE_INDEX) {
            index();
        }
        return PhraseSearch.holds(text, phrase, open);
    }

    void forget() {
        byBlock = blocks() > RETAINED_BLOCKS ? new Chains() : byBlock;
        longest = "";
        scans = 0;
    }

    private void index() {
        hasSeams = longest.indexOf(WordBoundaries.SEAM) >= 0;
        byBlock.reset(blocks() + 1);
        for (int block = blocks() - 1; block >= 0; block--) {
            byBlock.addFirst(hash(longest, block * BLOCK), block);
        }
    }

    private boolean lookUp(String phrase, boolean open) {
        for (int lead = 0; lead < BLOCK; lead++) {
            for (int block = byBlock.first(hash(phrase, lead)); block < blocks(); block = byBlock.next(block)) {
                if (PhraseSearch.holdsAt(longest, phrase, open, block * BLOCK - lead)) {
                    return true;
                }
            }
        }
        return false;
    }

    private int blocks() {
        return longest.length() / BLOCK;
    }

    private static int hash(String text, int start) {
        int hash = 0;
        for (int i = 0; i < BLOCK; i++) {
            hash = hash * 127 + text.charAt(start + i);
        }
        return BitMixer.mixPhi(hash);
    }
}
