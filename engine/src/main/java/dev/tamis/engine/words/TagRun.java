package dev.tamis.engine.words;

import java.util.BitSet;

/**
 * Follows the tags of an XML document, and says what those between two stretches of text do to words. Elements side by
 * side are apart, and so is the text on either side of an empty one. Elsewhere text runs into an element or out of it,
 * which may be within a word, as in {@code T<sub>4</sub>}, or not, as before a footnote: that is a {@linkplain WordBoundaries#SEAM
 * seam}. So is an index beside another element, as in {@code <i>K</i><sub>d</sub>}.
 */
public final class TagRun {
    /** By depth, whether the open element is an index. */
    private final BitSet indexes = new BitSet();

    private int depth;
    private boolean opens;
    private boolean closes;
    private boolean hasIndex;
    private boolean hasEmpty;

    /** Starts another run, after some text. */
    public void restart() {
        opens = false;
        closes = false;
        hasIndex = false;
        hasEmpty = false;
    }

    public void startElement(String name) {
        boolean isIndex = name.equals("sub") || name.equals("sup") || name.equals("inf");
        indexes.set(depth++, isIndex);
        hasIndex |= isIndex;
        opens = true;
    }

    public void endElement() {
        hasIndex |= indexes.get(--depth);
        hasEmpty |= opens;
        closes = true;
    }

    /** Returns whether the run so far makes a seam. Otherwise it makes a blank. */
    public boolean isSeam() {
        return !hasEmpty && (opens != closes || hasIndex);
    }

    /** Starts another document. */
    public void clear() {
        depth = 0;
        restart();
    }
}
