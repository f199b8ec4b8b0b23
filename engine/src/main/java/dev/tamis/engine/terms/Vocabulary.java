package dev.tamis.engine.terms;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.geo.Area;
import dev.tamis.engine.geo.AreaCells;
import dev.tamis.engine.paths.PathNfa;
import dev.tamis.engine.paths.PathNode;
import dev.tamis.engine.paths.Shedding;
import dev.tamis.engine.table.Column;
import dev.tamis.engine.table.Footprint;
import dev.tamis.engine.table.IdAllocator;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The facets and terms that subscriptions hold, numbered so that programs and the index can name them in one int. Each
 * goes when its last holder does. One thread writes; {@link Facts} read.
 */
public final class Vocabulary {
    /** The term that every message has. */
    public static final int ALWAYS = 0;

    /** Stands where a facet reads a path's own values. With a formula, it reads what that gives, whatever the path. */
    public static final int NO_FORMULA = -1;

    private static final Facet[] NO_FACETS = {};
    private static final int TERM_BYTES = 100;
    private static final int FACET_BYTES = 400;

    final FacetGates gates = new FacetGates();

    final boolean filtersSubstrings;
    private final PathNfa nfa;
    private final IdAllocator facetIds = new IdAllocator(0);
    private final IdAllocator termIds = new IdAllocator(ALWAYS + 1);
    private final Column<Facet> facets = new Column<>();
    private final Column<Facet[]> byFormula = new Column<>();
    private final Column<Term> termsById = new Column<>();
    final TermTable terms = new TermTable(termsById);
    /** One object for each term extractor, of which there are a few dozen, so that reading one is no cache miss. */
    private final Map<TermExtractor, TermExtractor> extractors = new HashMap<>();

    private final Statistics statistics = new Statistics(termsById, facets);

    private long contentBytes;

    private final RecentFacets recent = new RecentFacets();

    public Vocabulary(PathNfa nfa) {
        this(nfa, true);
    }

    /** Takes whether a {@link SubstringFilter} stands before the table, which is only ever left out to measure it. */
    public Vocabulary(PathNfa nfa, boolean filtersSubstrings) {
        this.filtersSubstrings = filtersSubstrings;
        this.nfa = nfa;
    }

    public Statistics statistics() {
        return statistics;
    }

    /** Holds the term that a message has if the path reaches a node. */
    public int holdPresence(Path path, int formula) {
        return hold(Objects.requireNonNull(facet(path, formula, TermExtractor.Plain.PRESENCE).marker));
    }

    public int holdText(Path path, int formula, TermExtractor extractor, String text) {
        Facet facet = facet(path, formula, extractor);
        long token = facet.tokenOf(text);
        gates.admitToken(facet.id, token);
        return hold(facet, token, text);
    }

    public int holdNumber(Path path, int formula, TermExtractor.Scale scale, double number) {
        Facet facet = facet(path, formula, scale);
        gates.admitRange(facet.id, number, number);
        return hold(facet, TermTokens.of(number), null);
    }

    /** Holds the term that a message has if the one value of each path makes a point in the area. */
    public int holdArea(Path latitude, Path longitude, Area area) {
        Facet latitudes = facet(latitude, NO_FORMULA, TermExtractor.Coordinate.LATITUDE);
        Facet facet = facet(longitude, NO_FORMULA, new TermExtractor.Coordinate(latitudes.id));
        latitudes.holders += facet.holders == 0 ? 1 : 0;
        AreaCells areas = Objects.requireNonNull(facet.areas);
        int id = areas.numberOf(area);
        if (id < 0) {
            id = create(facet, 0, null).id;
            areas.add(area, id);
            contentBytes += AreaCells.bytesOf(area);
        }
        return hold(termsById.get(id));
    }

    /** Returns whether the area would be a new term, where so many lie over each other already. */
    public boolean isCrowded(Path latitude, Path longitude, Area area, int crowd) {
        Facet latitudes = findFacet(latitude, TermExtractor.Coordinate.LATITUDE);
        Facet facet = latitudes == null ? null : findFacet(longitude, new TermExtractor.Coordinate(latitudes.id));
        AreaCells areas = facet == null ? null : facet.areas;
        return areas != null && areas.isCrowdedAt(area, crowd) && areas.numberOf(area) < 0;
    }

    /** Holds a facet to compare with a range, and returns its id. */
    public int holdScale(Path path, int formula, TermExtractor.Scale scale, double low, double high) {
        Facet facet = facet(path, formula, scale);
        gates.admitRange(facet.id, low, high);
        facet.holders++;
        return facet.id;
    }

    public void releaseTerm(int id) {
        Term term = termsById.get(id);
        term.facet.termHolders--;
        if (--term.holders == 0 && term != term.facet.marker) {
            unfile(term);
            forget(term);
        }
        releaseScale(term.facet.id);
    }

    public void releaseScale(int id) {
        Facet facet = facets.get(id);
        if (--facet.holders == 0) {
            if (facet.marker != null) {
                forget(facet.marker);
            }
            if (facet.node == null) {
                Facet[] others = Arrays.stream(facetsOf(facet.formula))
                        .filter(other -> other != facet)
                        .toArray(Facet[]::new);
                byFormula.set(facet.formula, others.length == 0 ? null : others);
            } else if (facet.extractor == TermExtractor.Plain.PRESENCE) {
                nfa.detachPresence(facet.node);
            } else {
                nfa.detachFacet(facet.node, id, facet.extractor.need());
            }
            facets.set(id, null);
            recent.forget(facet);
            facetIds.giveBack(id);
            if (facet.areas != null) {
                releaseScale(facet.latitudes());
            }
        }
    }

    /** Returns the term that a message has if it has a number on the scale. */
    public int markerOf(int scale) {
        return Objects.requireNonNull(facets.get(scale).marker).id;
    }

    public int facetOf(int term) {
        return termsById.get(term).facet.id;
    }

    /** Returns whether a message's facts on a facet are complete, for all that has been shed, if its formula's are. */
    public boolean isKnown(int facetId, Shedding shed) {
        Facet facet = facets.get(facetId);
        PathNode node = facet.node;
        return node == null
                || (shed.sees(node, nfa)
                        && (facet.extractor == TermExtractor.Plain.PRESENCE || shed.reads(node))
                        && (facet.areas == null || isKnown(facet.latitudes(), shed)));
    }

    /** Returns a number above every term's id. */
    public int termLimit() {
        return termIds.limit();
    }

    /** Returns about how much memory it takes. */
    public long bytes() {
        return (long) TERM_BYTES * termCount() + (long) FACET_BYTES * facetCount() + contentBytes;
    }

    public int termCount() {
        return termIds.inUse();
    }

    public int facetCount() {
        return facetIds.inUse();
    }

    @Nullable
    Facet findFacet(int id) {
        return facets.find(id);
    }

    @Nullable
    Facet findFacet(Path path, TermExtractor extractor) {
        Facet known = recent.find(path, extractor);
        if (known != null) {
            return known;
        }
        PathNode node = nfa.find(path);
        return node == null ? null : facetAt(node, extractor);
    }

    /** Returns the facets that read what a formula gives. The array is not to be changed. */
    Facet[] facetsOf(int formula) {
        Facet[] found = byFormula.find(formula);
        return found == null ? NO_FACETS : found;
    }

    /** Returns those of the facets whose paths have so many steps. Any thread may ask. */
    public int[] withSteps(int[] ids, int steps) {
        IntArrayList fitting = new IntArrayList(ids.length);
        for (int id : ids) {
            Facet facet = facets.find(id);
            if (facet != null && facet.steps == steps) {
                fitting.add(id);
            }
        }
        return fitting.size() == ids.length ? ids : fitting.toArray();
    }

    /** Reads a term, and returns a number of no meaning. */
    int touch(int id) {
        Term term = termsById.get(id);
        return term.holders + (term.text == null ? 0 : term.text.charAt(0));
    }

    private int hold(Facet facet, long token, @Nullable String text) {
        int id = terms.find(facet.id, token, text, 0, text == null ? 0 : text.length());
        if (id != TermTable.NONE) {
            return hold(termsById.get(id));
        }
        Term term = create(facet, token, text);
        terms.add(term);
        facet.countLength(term.length, 1);
        hold(term);
        if (facet.substrings != null) {
            facet.substrings.add(term);
        }
        return term.id;
    }

    private void unfile(Term term) {
        Facet facet = term.facet;
        if (facet.areas != null) {
            contentBytes -= AreaCells.bytesOf(facet.areas.remove(term.id));
            return;
        }
        terms.remove(term);
        facet.countLength(term.length, -1);
        if (facet.substrings != null) {
            facet.substrings.removeOne();
        }
    }

    private static int hold(Term term) {
        term.holders++;
        term.facet.holders++;
        term.facet.termHolders++;
        return term.id;
    }

    private Facet facet(Path path, int formula, TermExtractor extractor) {
        if (formula != NO_FORMULA) {
            return facetOn(formula, extractor);
        }
        Facet facet = recent.find(path, extractor);
        if (facet == null) {
            facet = facetAt(path, extractor);
            recent.add(path, facet);
        }
        return facet;
    }

    private Facet facetAt(Path path, TermExtractor extractor) {
        PathNode node = nfa.extend(path);
        Facet known = facetAt(node, extractor);
        if (known != null) {
            return known;
        }
        Facet facet = createFacet(node, path.steps().size(), NO_FORMULA, extractor);
        if (extractor == TermExtractor.Plain.PRESENCE) {
            nfa.attachPresence(node, Objects.requireNonNull(facet.marker).id);
        } else {
            nfa.attachFacet(node, facet.id, extractor.need());
        }
        return facet;
    }

    private Facet facetOn(int formula, TermExtractor extractor) {
        Facet[] known = facetsOf(formula);
        for (Facet facet : known) {
            if (facet.extractor.equals(extractor)) {
                return facet;
            }
        }
        Facet[] more = Arrays.copyOf(known, known.length + 1);
        more[known.length] = createFacet(null, 0, formula, extractor);
        byFormula.set(formula, more);
        return more[known.length];
    }

    private @Nullable Facet facetAt(PathNode node, TermExtractor extractor) {
        if (extractor == TermExtractor.Plain.PRESENCE && node.presence() >= 0) {
            return termsById.get(node.presence()).facet;
        }
        for (int id : node.facets()) {
            if (facets.get(id).extractor.equals(extractor)) {
                return facets.get(id);
            }
        }
        return null;
    }

    private Facet createFacet(@Nullable PathNode node, int steps, int formula, TermExtractor extractor) {
        Facet facet =
                new Facet(facetIds.take(), node, steps, formula, extractors.computeIfAbsent(extractor, first -> first));
        facets.set(facet.id, facet);
        gates.install(facet.id, extractor);
        boolean marked = extractor == TermExtractor.Plain.PRESENCE || extractor instanceof TermExtractor.Scale;
        facet.marker = marked ? create(facet, 0, null) : null;
        return facet;
    }

    private Term create(Facet facet, long token, @Nullable String text) {
        Term term = new Term(termIds.take(), facet, token, text, statistics.samples());
        termsById.set(term.id, term);
        contentBytes += Footprint.of(term.text);
        return term;
    }

    private void forget(Term term) {
        termsById.set(term.id, null);
        contentBytes -= Footprint.of(term.text);
        termIds.giveBack(term.id);
    }
}
