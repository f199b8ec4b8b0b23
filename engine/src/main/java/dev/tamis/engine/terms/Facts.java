package dev.tamis.engine.terms;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.geo.AreaCells;
import dev.tamis.engine.read.Room;
import dev.tamis.engine.table.Bits;
import dev.tamis.engine.tape.Tape;
import dev.tamis.engine.value.Now;
import dev.tamis.engine.value.ShortTexts;
import dev.tamis.engine.value.Texts;
import dev.tamis.engine.value.Value;
import dev.tamis.engine.words.WordBoundaries;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** What one message says in the vocabulary: the terms that it has, and its numbers on each scale. */
public final class Facts {
    private static final int BATCH = 128;
    private static final Numbers NO_NUMBERS = new Numbers();

    private final Vocabulary vocabulary;
    private final Room room;
    private final IntArrayList hits = new IntArrayList();
    private final IntArrayList scales = new IntArrayList();
    private final List<Facet> withAreas = new ArrayList<>();
    private final IntPredicate known = this::has;
    /** A power of two long, so that a mask keeps the id of a newer term in bounds. */
    private long[] bits = {1L << Vocabulary.ALWAYS};

    private final int[] deferredFacets = new int[BATCH];
    private final long[] deferredTokens = new long[BATCH];
    private int deferred;

    @SuppressWarnings("unused") // Written so that the compiler keeps the reads that prefetch.
    private long touched;

    /** The formulas whose values have been added. */
    private final Bits computed = new Bits();

    private final IntArrayList formulas = new IntArrayList();

    private @Nullable SubstringScan substrings;
    private AreaCells.@Nullable Search areas;
    private int termLimit;
    private int scaleBits;
    private @Nullable Numbers[] numbers = new Numbers[16];

    /** Long lists of numbers are charged to the room. */
    public Facts(Vocabulary vocabulary, Room room) {
        this.vocabulary = vocabulary;
        this.room = room;
    }

    /** Starts a message, for a version whose terms lie below the limit. */
    public void begin(int limit) {
        for (int i = 0; i < hits.size(); i++) {
            bits[hits.buffer[i] >>> 6] = 0;
        }
        for (int i = 0; i < scales.size(); i++) {
            numbers(scales.buffer[i]).clear();
        }
        while (!formulas.isEmpty()) {
            computed.clear(formulas.removeLast());
        }
        hits.elementsCount = 0;
        withAreas.clear();
        deferred = 0;
        scaleBits = 0;
        scales.elementsCount = 0;
        if (limit > bits.length * Long.SIZE) {
            bits = new long[Integer.highestOneBit(limit >>> 6) * 2];
        }
        bits[0] = 1L << Vocabulary.ALWAYS;
        termLimit = limit;
    }

    public void addTerms(int[] terms) {
        hits.ensureCapacity(hits.size() + terms.length);
        int[] found = hits.buffer;
        int count = hits.size();
        for (int term : terms) {
            if (term < termLimit) {
                long word = bits[term >>> 6];
                bits[term >>> 6] = word | 1L << term;
                found[count] = term;
                count += (int) (~word >>> term) & 1;
            }
        }
        hits.elementsCount = count;
    }

    /** Looks at a node through the term extractors of these facets. */
    public void addNode(Tape tape, int node, int[] facets, Now now) {
        long[] gates = vocabulary.gates.all();
        Value value = tape.value(node);
        int kinds = 0;
        for (int id : facets) {
            kinds |= 1 << FacetGates.kind(gates[id]);
        }
        if (value != null && (kinds & 1 << FacetGates.STRING) != 0) {
            addWhole(value.text(TextReading.STRING), facets, gates, FacetGates.STRING);
        }
        if (value != null && (kinds & 1 << FacetGates.TEXT) != 0) {
            addWhole(value.text(TextReading.TEXT), facets, gates, FacetGates.TEXT);
        }
        double number = value != null && (kinds & 1 << FacetGates.XS_DOUBLE) != 0 ? value.asDouble() : Double.NaN;
        if ((kinds & 1 << FacetGates.OPEN) != 0 || !Double.isNaN(number)) {
            for (int id : facets) {
                int kind = FacetGates.kind(gates[id]);
                if (kind == FacetGates.OPEN
                        || (kind == FacetGates.XS_DOUBLE && FacetGates.admitsNumber(gates[id], number))) {
                    look(vocabulary.findFacet(id), tape, node, now);
                }
            }
        }
    }

    /** Ends the message. */
    public void end() {
        findDeferred();
        for (int i = 0; i < scales.size(); i++) {
            numbers(scales.buffer[i]).sort();
        }
        for (int i = 0; i < withAreas.size(); i++) {
            addAreas(withAreas.get(i));
        }
    }

    /** Returns whether the terms and numbers of a formula's facets are all there. */
    public boolean hasComputed(int formula) {
        return computed.has(formula);
    }

    /** Looks at one of a formula's values, after the message has ended. */
    public void addComputed(int formula, Value value, Now now) {
        for (Facet facet : vocabulary.facetsOf(formula)) {
            if (facet.extractor == TermExtractor.Plain.PRESENCE) {
                add(facet.marker);
            } else if (facet.extractor instanceof TermExtractor.Words extractor) {
                addWords(facet, extractor.prefixes(), extractor.form().fold(value.text(TextReading.TEXT)));
            } else {
                look(facet, value, now);
            }
        }
    }

    /** Ends a formula, given whether an {@link TermExtractor.Estimate} can vouch for its arithmetic. */
    public void endComputed(int formula, boolean vouched) {
        findDeferred();
        for (Facet facet : vocabulary.facetsOf(formula)) {
            if (!vouched && facet.extractor instanceof TermExtractor.Estimate) {
                addNumber(facet, Double.NEGATIVE_INFINITY);
                addNumber(facet, Double.POSITIVE_INFINITY);
            }
            numbers(facet.id).sort();
        }
        computed.set(formula);
        formulas.add(formula);
    }

    public int termLimit() {
        return termLimit;
    }

    public boolean has(int term) {
        return bit(term) != 0;
    }

    /** Returns 1 if the message has the term, and 0 if not. For a term newer than the version it is either. */
    public int bit(int term) {
        return (int) (bits[term >>> 6 & (bits.length - 1)] >>> term) & 1;
    }

    /** Returns how many terms the message has. */
    public int termCount() {
        return hits.size();
    }

    public int term(int index) {
        return hits.buffer[index];
    }

    /** Returns a filter of the scales on which the message has a number, with the bit {@code 1 << scale} for each. */
    public int scaleBits() {
        return scaleBits;
    }

    public Numbers numbers(int scale) {
        Numbers found = scale < numbers.length ? numbers[scale] : null;
        return found == null ? NO_NUMBERS : found;
    }

    /** Returns a copy for the statistics, with one number at random from each scale. */
    public Sample sample() {
        double[] values = new double[scales.size()];
        for (int i = 0; i < values.length; i++) {
            Numbers all = numbers(scales.get(i));
            values[i] = all.get(ThreadLocalRandom.current().nextInt(all.count()));
        }
        return new Sample(hits.toArray(), scales.toArray(), values);
    }

    private void addWhole(String text, int[] facets, long[] gates, int kind) {
        long token = ShortTexts.pack(text, 0, text.length());
        if (token == ShortTexts.NONE) {
            addLong(text, facets, gates, kind);
            return;
        }
        long wanted = FacetGates.bits(token);
        for (int id : facets) {
            defer(id, token, FacetGates.admitsToken(gates[id], kind, wanted));
        }
    }

    private void addLong(String text, int[] facets, long[] gates, int kind) {
        long token = 0;
        for (int id : facets) {
            if (FacetGates.admitsToken(gates[id], kind, FacetGates.LONG_TEXTS)) {
                token = token == 0 ? TermTokens.of(text) : token;
                if (FacetGates.admitsToken(gates[id], kind, FacetGates.bits(token))) {
                    find(id, token, text, 0, text.length());
                }
            }
        }
    }

    private void look(@Nullable Facet facet, Tape tape, int node, Now now) {
        if (facet == null) {
            return;
        }
        Value value = facet.extractor instanceof TermExtractor.Extent ? tape.valueOrObject(node) : tape.value(node);
        if (facet.extractor instanceof TermExtractor.Words extractor) {
            addWords(facet, extractor.prefixes(), tape.words(node, extractor.form()));
        } else if (value != null) {
            look(facet, value, now);
        }
    }

    private void look(Facet facet, Value value, Now now) {
        if (facet.extractor instanceof TermExtractor.Text extractor) {
            addText(facet, extractor.cut(), value.text(extractor.reading()));
        } else if (facet.extractor instanceof TermExtractor.Scale scale) {
            addNumber(facet, scale.measure(value, now));
            if (scale instanceof TermExtractor.Extent extent) {
                addNumber(facet, extent.end(value, true));
            }
        }
    }

    private void addText(Facet facet, TermExtractor.Cut cut, String text) {
        switch (cut) {
            case WHOLE -> find(facet, text, 0, text.length());
            case CATEGORIES -> addCategories(facet, text);
            case PREFIXES, SUFFIXES, GRAMS -> addSubstrings(facet, text);
        }
    }

    private void addCategories(Facet facet, String text) {
        long hash = TermTokens.START;
        boolean ends = false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            // Within a run of blanks the answer stays the same, so it is sought once.
            if (i == 0 || !Texts.isBlank(text.charAt(i - 1))) {
                ends = (c == '/' || c == '>' || Texts.isBlank(c)) && Texts.endsCategory(text, i);
            }
            if (ends && facet.mayHaveLength(i)) {
                find(facet.id, TermTokens.ofPrefix(text, i, hash), text, 0, i);
            }
            hash = TermTokens.extend(hash, c);
        }
        find(facet, text, 0, text.length());
    }

    private void addSubstrings(Facet facet, String text) {
        if (substrings == null) {
            substrings = new SubstringScan(this::find, vocabulary.filtersSubstrings);
        }
        substrings.scan(facet, Objects.requireNonNull(facet.substrings), text);
    }

    private void addAreas(Facet facet) {
        Numbers north = numbers(facet.latitudes());
        Numbers east = numbers(facet.id);
        if (north.count() == 1 && east.count() == 1 && Math.abs(north.min()) <= 90 && Double.isFinite(east.min())) {
            areas = areas == null ? new AreaCells.Search(this::add) : areas;
            areas.find(Objects.requireNonNull(facet.areas), north.min(), east.min());
        }
    }

    private void addWords(Facet facet, boolean prefixes, @Nullable String words) {
        if (words == null) {
            return;
        }
        int start = WordBoundaries.nextStart(words, 0);
        while (start < words.length()) {
            int end = WordBoundaries.end(words, start);
            addWord(facet, prefixes, words, start, end);
            if (end < words.length() && words.charAt(end) == WordBoundaries.SEAM) {
                WordBoundaries.forEachJoined(
                        words, start, end, word -> addWord(facet, prefixes, word, 0, word.length()));
            }
            start = WordBoundaries.nextStart(words, end);
        }
    }

    private void addWord(Facet facet, boolean prefixes, String text, int start, int end) {
        if (!prefixes) {
            find(facet, text, start, end);
            return;
        }
        for (int length = Math.min(end - start, TermExtractor.Cut.PREFIXES.maxLength()); length > 0; length--) {
            find(facet, text, start, start + length);
        }
    }

    private void addNumber(Facet facet, double number) {
        if (Double.isNaN(number)) {
            return;
        }
        if (facet.termHolders > 0 && facet.areas == null) {
            find(facet.id, TermTokens.of(number), null, 0, 0);
        }
        if (facet.id >= numbers.length) {
            numbers = Arrays.copyOf(numbers, facet.id * 2);
        }
        Numbers all = numbers[facet.id];
        if (all == null) {
            all = new Numbers();
            numbers[facet.id] = all;
        }
        if (all.count() == 0) {
            scales.add(facet.id);
            scaleBits |= 1 << facet.id;
            add(facet.marker);
            if (facet.areas != null) {
                withAreas.add(facet);
            }
        }
        all.add(number, room);
    }

    private void find(Facet facet, String text, int start, int end) {
        if (facet.mayHaveLength(end - start)) {
            find(facet.id, TermTokens.of(text, start, end), text, start, end);
        }
    }

    private void find(int facet, long token, @Nullable String text, int start, int end) {
        if (token >= 0 || text == null) {
            defer(facet, token, true);
        } else {
            addIfAny(vocabulary.terms.find(facet, token, text, start, end, known));
        }
    }

    /** Queues an exact token. Looked up together, their cache misses overlap. */
    private void defer(int facet, long token, boolean wanted) {
        deferredFacets[deferred] = facet;
        deferredTokens[deferred] = token;
        deferred += wanted ? 1 : 0;
        if (deferred == BATCH) {
            findDeferred();
        }
    }

    private void findDeferred() {
        TermTable terms = vocabulary.terms;
        for (int i = 0; i < deferred; i++) {
            touched += terms.touch(deferredFacets[i], deferredTokens[i]);
        }
        for (int i = 0; i < deferred; i++) {
            addIfAny(terms.find(deferredFacets[i], deferredTokens[i], null, 0, 0));
        }
        deferred = 0;
    }

    private void addIfAny(int term) {
        if (term != TermTable.NONE) {
            add(term);
        }
    }

    private void add(@Nullable Term term) {
        if (term != null) {
            add(term.id);
        }
    }

    private void add(int term) {
        if (term < termLimit && !has(term)) {
            bits[term >>> 6] |= 1L << term;
            hits.add(term);
        }
    }
}
