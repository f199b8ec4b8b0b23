package dev.tamis.engine.index;

import dev.tamis.engine.table.IntArrays;
import dev.tamis.engine.terms.Vocabulary;

/**
 * The start of a cluster's key, up to its last {@linkplain Derivations derivation}.
 *
 * @param trigger the term to put first while no other is, so that messages without the inputs derive nothing
 */
@SuppressWarnings("ArrayRecordComponent") // Short-lived, and never compared.
record Way(int[] keys, int trigger) {
    static final Way NONE = new Way(IntArrays.EMPTY, Vocabulary.ALWAYS);

    /** Puts a term, or a derivation with its trigger, in front. */
    Way after(int key, int itsTrigger) {
        int[] longer = new int[keys.length + 1];
        longer[0] = key;
        System.arraycopy(keys, 0, longer, 1, keys.length);
        return new Way(longer, itsTrigger);
    }

    /** Returns the keys to follow from the root. */
    int[] fromRoot() {
        return trigger == Vocabulary.ALWAYS ? keys : after(trigger, Vocabulary.ALWAYS).keys;
    }

    boolean entersItem() {
        for (int key : keys) {
            if (Derivations.isItems(key)) {
                return true;
            }
        }
        return false;
    }
}
