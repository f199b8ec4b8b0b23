package dev.tamis.engine.terms;

import dev.tamis.engine.table.Column;
import java.util.Objects;

/**
 * Estimates the chance that a message has a term, or a number in a range. Only the writer uses it, and a wrong estimate
 * only costs time.
 *
 * <p>Before any message is seen, a term is taken to be as common in messages as it is among its facet's subscriptions.
 * That guess weighs as much as {@value #PRIOR_WEIGHT} samples, so evidence soon overrules it.
 */
public final class Statistics {
    private static final int PRIOR_WEIGHT = 2;
    /** A term's count is scaled down to this many samples, so that it follows the messages when they change. */
    private static final int MEMORY = 512;

    private static final int SHORT = 4;
    private static final double PRESENCE_PRIOR = 0.9;
    private static final double THRESHOLD_PRIOR = 0.5;
    private static final double RANGE_PRIOR = 0.2;

    private final Column<Term> terms;
    private final Column<Facet> facets;
    private int samples;
    private double termsInAMessage;

    Statistics(Column<Term> terms, Column<Facet> facets) {
        this.terms = terms;
        this.facets = facets;
    }

    /** Counts a message. An id that has passed to another term since is counted for that one, harmlessly. */
    public void add(Sample sample) {
        samples++;
        termsInAMessage += (sample.terms.length - termsInAMessage)
                / Math.max(1, Math.min(Integer.toUnsignedLong(samples), MEMORY));
        for (int id : sample.terms) {
            Term term = terms.find(id);
            if (term != null) {
                int seen = samples - term.countedFrom;
                if (seen > 2 * MEMORY || seen < 0) {
                    term.hits = (short) (seen < 0 ? 0 : term.hits * MEMORY / seen);
                    term.countedFrom = samples - MEMORY;
                }
                term.hits++;
            }
        }
        for (int i = 0; i < sample.scales.length; i++) {
            Facet facet = facets.find(sample.scales[i]);
            if (facet != null) {
                facet.recent = facet.recent == null ? new RecentNumbers() : facet.recent;
                facet.recent.add(sample.numbers[i]);
            }
        }
    }

    /** Returns how many terms the recent samples had on average. */
    public double termsInAMessage() {
        return termsInAMessage;
    }

    public double chanceOfTerm(int id) {
        return chance(terms.get(id));
    }

    public double chanceOfRange(int scale, double low, double high) {
        Facet facet = facets.get(scale);
        double prior = Double.isInfinite(low) || Double.isInfinite(high) ? THRESHOLD_PRIOR : RANGE_PRIOR;
        RecentNumbers recent = facet.recent;
        double within = recent == null
                ? prior
                : (recent.countBetween(low, high) + prior * PRIOR_WEIGHT) / (recent.size() + PRIOR_WEIGHT);
        return within * chance(Objects.requireNonNull(facet.marker));
    }

    public boolean isEstimate(int scale) {
        return facets.get(scale).extractor instanceof TermExtractor.Estimate;
    }

    /** Returns the share of its facet's subscriptions that ask for the term. */
    public double popularity(int id) {
        return popularity(terms.get(id));
    }

    /** Returns how many tests of subscriptions name the term. */
    public int holders(int id) {
        return terms.get(id).holders;
    }

    int samples() {
        return samples;
    }

    private double chance(Term term) {
        double prior = term == term.facet.marker ? PRESENCE_PRIOR : popularity(term) * brevity(term);
        return (term.hits + prior * PRIOR_WEIGHT) / (Integer.toUnsignedLong(samples - term.countedFrom) + PRIOR_WEIGHT);
    }

    /** Of two substrings that are about as popular, the longer is the rarer. */
    private static double brevity(Term term) {
        SubstringFilter filter = term.facet.substrings;
        return filter == null || filter.cut != TermExtractor.Cut.GRAMS
                ? 1
                : Math.min(1, (double) (SHORT * SHORT) / (term.length * term.length));
    }

    private static double popularity(Term term) {
        return term.holders / (term.facet.termHolders + 1.0);
    }
}
