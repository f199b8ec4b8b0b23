package dev.tamis.engine;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What the index holds. Whatever removed subscriptions held is gone once the matches that could see them have ended.
 *
 * @param unanchored the subscriptions that are checked against every message that has their paths
 * @param residuals the distinct parts of conditions that are checked on the tape
 * @param frozenShapes the subscriptions that XPush can answer for
 * @param strays the subscriptions that an update of context has escalated to the root
 * @param refilings how often one that reads context has been filed again
 */
public record Figures(
        int subscriptions,
        int unanchored,
        int names,
        int paths,
        int facets,
        int terms,
        int clusters,
        int residuals,
        int constants,
        int frozenShapes,
        int readingContext,
        int strays,
        long refilings) {
    /** Returns the figures by name, in order. */
    public Map<String, Long> asMap() {
        Map<String, Long> figures = new LinkedHashMap<>();
        figures.put("subscriptions", (long) subscriptions);
        figures.put("unanchored", (long) unanchored);
        figures.put("names", (long) names);
        figures.put("paths", (long) paths);
        figures.put("facets", (long) facets);
        figures.put("terms", (long) terms);
        figures.put("clusters", (long) clusters);
        figures.put("proofs", (long) residuals);
        figures.put("constants", (long) constants);
        figures.put("frozen shapes", (long) frozenShapes);
        if (readingContext > 0) {
            figures.put("reading context", (long) readingContext);
            figures.put("escalated to the root", (long) strays);
            figures.put("refilings", refilings);
        }
        return figures;
    }
}
