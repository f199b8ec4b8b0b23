package dev.tamis.engine.terms;

/**
 * One thread's search of texts for all the substrings of a facet at once. It takes a few hundred places at a time, and
 * tries ever longer stretches at those that the {@link SubstringFilter} still admits. So a place costs one look as a
 * rule, and at worst one for each length.
 */
final class SubstringScan {
    private static final int PLACES = 256;
    private static final long[] ADMITS_ALL = {-1};

    private final Finder finder;
    private final boolean filtered;

    /** The hashes of the text from the first of the places up to each offset. */
    private final long[] hashes = new long[PLACES + SubstringFilter.LONGEST + 1];

    private final int[] places = new int[PLACES];
    private final int[] admitted = new int[PLACES];

    /** Looks up a stretch that may be a term. */
    interface Finder {
        void find(int facet, long token, String text, int start, int end);
    }

    SubstringScan(Finder finder, boolean filtered) {
        this.finder = finder;
        this.filtered = filtered;
    }

    void scan(Facet facet, SubstringFilter filter, String text) {
        long lengths = facet.lengths;
        long[] words = filtered ? filter.words() : ADMITS_ALL;
        if (filter.cut != TermExtractor.Cut.GRAMS) {
            scanEnd(facet.id, filter, lengths, words, text);
            return;
        }
        int shortest = Long.numberOfTrailingZeros(lengths);
        for (int first = 0; lengths != 0 && first <= text.length() - shortest; first += PLACES) {
            scanFrom(first, facet.id, lengths, words, text);
        }
    }

    private void scanEnd(int facet, SubstringFilter filter, long lengths, long[] words, String text) {
        int longest = Math.min(text.length(), Long.SIZE - 1 - Long.numberOfLeadingZeros(lengths));
        long hash = 0;
        for (int length = 1; length <= longest; length++) {
            hash = SubstringFilter.extend(hash, filter.charAt(text, length - 1));
            if (SubstringFilter.hasPrefixesOf(length)
                    && SubstringFilter.mayHave(words, hash + SubstringFilter.salt(length, false)) == 0) {
                return;
            } else if ((lengths >>> length & 1) != 0
                    && SubstringFilter.mayHave(words, hash + SubstringFilter.salt(length, true)) != 0) {
                int start = filter.cut == TermExtractor.Cut.SUFFIXES ? text.length() - length : 0;
                finder.find(
                        facet, SubstringFilter.token(text, start, start + length, hash), text, start, start + length);
            }
        }
    }

    private void scanFrom(int first, int facet, long lengths, long[] words, String text) {
        int characters = Math.min(text.length() - first, hashes.length - 1);
        long hash = 0;
        for (int i = 0; i < characters; i++) {
            hash = SubstringFilter.extend(hash, text.charAt(first + i));
            hashes[i + 1] = hash;
        }
        int count = Math.min(PLACES, characters);
        for (int i = 0; i < count; i++) {
            places[i] = i;
        }
        int length = Integer.highestOneBit(Long.numberOfTrailingZeros(lengths));
        for (; length < Long.SIZE && lengths >>> length != 0 && count > 0; length++) {
            while (count > 0 && places[count - 1] + length > characters) {
                count--;
            }
            if (SubstringFilter.hasPrefixesOf(length)) {
                count = admit(words, count, length, false, places);
            }
            int found = (lengths >>> length & 1) == 0 ? 0 : admit(words, count, length, true, admitted);
            for (int i = 0; i < found; i++) {
                int start = first + admitted[i];
                long token = SubstringFilter.token(text, start, start + length, hashOf(admitted[i], length));
                finder.find(facet, token, text, start, start + length);
            }
        }
    }

    /** Copies the places whose stretch of that length the filter admits, with no branch to mispredict. */
    private int admit(long[] words, int count, int length, boolean whole, int[] into) {
        long salt = SubstringFilter.salt(length, whole);
        long shift = SubstringFilter.shift(length);
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int place = places[i];
            into[kept] = place;
            kept += SubstringFilter.mayHave(words, hashes[place + length] - hashes[place] * shift + salt);
        }
        return kept;
    }

    private long hashOf(int place, int length) {
        return hashes[place + length] - hashes[place] * SubstringFilter.shift(length);
    }
}
