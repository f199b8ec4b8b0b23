package dev.tamis.engine.explain;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * A {@link Finding} in the making. Many items are tried and few are shown, so a trial knows how near it came to
 * passing, and looks for causes only when it is asked.
 */
final class DraftFinding {
    /** How many items of one {@code ANY}, predicate or {@code for} are tried in search of the nearest. */
    static final int ITEMS_TRIED = 500;

    private static final int VALUES_SHOWN = 3;
    private static final int ITEMS_SHOWN = 3;
    private static final int FINDINGS_SHOWN = 400;

    private final String test;
    private TestVerdict verdict;
    private final List<String> notes = new ArrayList<>();
    private final List<Seen> saw = new ArrayList<>();
    private final List<DraftFinding> parts = new ArrayList<>();
    private final List<Supplier<List<Cause>>> suspicions = new ArrayList<>();
    private int unshown;
    private double nearness;
    private boolean partsAreItems;

    /** A value that is worked out only if it is shown, with how near it came to passing, from 0 to 1. */
    record Sighting(Supplier<Seen> seen, double nearness) {}

    DraftFinding(String test, TestVerdict verdict) {
        this.test = test;
        this.verdict = verdict;
    }

    TestVerdict verdict() {
        return verdict;
    }

    boolean passed() {
        return verdict == TestVerdict.PASSED;
    }

    double nearness() {
        return passed() ? 1 : nearness;
    }

    DraftFinding overrule(TestVerdict other) {
        verdict = other;
        return this;
    }

    void note(String note) {
        if (!notes.contains(note)) {
            notes.add(note);
        }
    }

    void suspect(Supplier<List<Cause>> causes) {
        suspicions.add(causes);
    }

    /** Shows the nearest of the values at one path. The total may count more than were looked at. */
    void saw(List<Sighting> sightings, int total) {
        List<Sighting> nearest = sightings.stream()
                .sorted(Comparator.comparingDouble(sighting -> -sighting.nearness()))
                .limit(VALUES_SHOWN)
                .toList();
        for (Sighting sighting : nearest) {
            saw.add(sighting.seen().get());
            // A value that passes the plain test is the very one that fails a negated test.
            nearness = Math.max(nearness, sighting.nearness() < 1 ? sighting.nearness() : Likeness.PRESENT);
        }
        unshown += total - nearest.size();
    }

    /** Adds parts that must all pass. */
    DraftFinding needing(List<DraftFinding> all) {
        parts.addAll(all);
        nearness = Math.max(
                nearness,
                all.stream().mapToDouble(DraftFinding::nearness).average().orElse(0));
        return this;
    }

    /** Adds parts of which one is enough. */
    DraftFinding choosing(List<DraftFinding> any) {
        parts.addAll(any);
        nearness = any.stream().mapToDouble(DraftFinding::nearness).max().orElse(0);
        return this;
    }

    boolean isOf(String text) {
        return test.equals(text);
    }

    /** Takes over the items of another trial of the same test. */
    void adopt(DraftFinding other) {
        other.notes.forEach(this::note);
        partsAreItems = true;
        choosing(other.parts);
    }

    DraftFinding denying(DraftFinding part) {
        parts.add(part);
        return this;
    }

    /**
     * Adds the few items that tell the most: one that passes if this does, or else the nearest of those that fail.
     *
     * @param nested whether this lies within another's item, where one is enough to show
     */
    DraftFinding among(List<DraftFinding> tried, int passing, int total, String noun, boolean nested) {
        partsAreItems = true;
        List<DraftFinding> telling = tried.stream()
                .filter(item -> item.passed() == passed())
                .sorted(Comparator.comparingDouble(item -> -item.nearness()))
                .limit(passed() || nested ? 1 : ITEMS_SHOWN)
                .toList();
        String tally = String.format(
                Locale.ROOT, "%,d of %s pass%s", passing, Wording.count(total, noun), passing == 1 ? "es" : "");
        if (total == 1) {
            note("the only " + noun + (passing == 1 ? " passes" : " fails") + (telling.isEmpty() ? "" : ":"));
        } else if (telling.isEmpty()) {
            note(tally);
        } else if (passed()) {
            note(tally + (passing == 1 ? ":" : "; the first:"));
        } else if (passing > 0) {
            note(tally + "; among the others:");
        } else {
            note(tally
                    + (tried.size() < total ? "; the nearest of the first " + tried.size() + ":" : "; the nearest:"));
        }
        return choosing(telling);
    }

    /** Returns this as the outcome for one item. The item's place stands in for the text, which is shown above it. */
    DraftFinding asItem(String place, boolean joinsTests) {
        return new DraftFinding(place, verdict).needing(joinsTests && !parts.isEmpty() ? parts : List.of(this));
    }

    /** Returns the causes of the failures that made this fail. */
    List<Cause> causes() {
        List<Cause> causes = new ArrayList<>();
        if (!passed()) {
            suspicions.forEach(suspicion -> causes.addAll(suspicion.get()));
            parts.stream().limit(partsAreItems ? 1 : FINDINGS_SHOWN).forEach(part -> causes.addAll(part.causes()));
        }
        return causes;
    }

    Finding finding() {
        return finding(new AtomicInteger(FINDINGS_SHOWN));
    }

    private Finding finding(AtomicInteger room) {
        List<Finding> shown = new ArrayList<>();
        // Where there is no room for all, the parts that decided the verdict get it.
        boolean crowded = parts.size() > room.get();
        for (DraftFinding part : parts) {
            if ((!crowded || part.passed() == passed()) && room.getAndDecrement() > 0) {
                shown.add(part.finding(room));
            }
        }
        List<String> all = new ArrayList<>(notes);
        if (shown.size() < parts.size()) {
            all.add("not shown: " + Wording.count(parts.size() - shown.size(), "part"));
        }
        return new Finding(
                Wording.test(test), verdict, List.copyOf(all), List.copyOf(saw), unshown, List.copyOf(shown));
    }
}
