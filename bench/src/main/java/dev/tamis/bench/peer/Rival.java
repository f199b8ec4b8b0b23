package dev.tamis.bench.peer;

import dev.tamis.bench.contestant.Contestant;
import dev.tamis.bench.contestant.FlatForm;
import dev.tamis.bench.contestant.Floor;
import dev.tamis.bench.contestant.Loop;
import dev.tamis.bench.input.Input;
import dev.tamis.workloads.Alerts;
import dev.tamis.workloads.Auction;
import dev.tamis.workloads.Fences;
import dev.tamis.workloads.Patterns;
import dev.tamis.workloads.Targeting;
import dev.tamis.workloads.TextSearches;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;

/** Everything that Tamis is compared with, and which inputs each can take. */
public enum Rival {
    FLOOR("floor", input -> true, input -> new Floor()),
    LOOP("loop", Rival::isFlat, Loop::of),
    STATIC(
            "a static bitmap index",
            input -> input.generator() instanceof Targeting,
            input -> new StaticBitmaps((Targeting) Objects.requireNonNull(input.generator()), input.size())),
    ESPER("Esper", Rival::isFlat, Esper::new),
    // It takes milliseconds to add a numeric rule, and ticker and ranges are little else.
    RULER(
            "Event Ruler",
            input -> input.generator() instanceof Auction || input.generator() instanceof Patterns,
            input -> input.generator() instanceof Patterns patterns
                    ? new RulerPatterns(patterns, input.size())
                    : new RulerFlat(input)),
    LUCENE(
            "Lucene Monitor",
            input -> isFlat(input) || input.generator() instanceof Alerts,
            input -> input.generator() instanceof Alerts alerts
                    ? new LuceneAlerts(alerts, input)
                    : new LuceneFlat(input)),
    ARTEMIS("Artemis selectors", Rival::isFlat, Artemis::new),
    JTS(
            "JTS",
            input -> input.generator() instanceof Fences,
            input -> new Jts((Fences) Objects.requireNonNull(input.generator()), input.size())),
    HYPERSCAN(
            "Hyperscan",
            input -> input.generator() instanceof TextSearches,
            input -> new Hyperscan((TextSearches) Objects.requireNonNull(input.generator()), input)),
    YFILTER("YFilter", input -> input.isXPath() && YFilter.expressesAny(input), YFilter::new),
    SAXON(
            "Saxon",
            input -> input.isXPath() || input.isGeneratedXQuery(),
            input -> input.isXPath() ? new Saxon(input) : new SaxonQueries(input));

    private interface Loader {
        Contestant load(Input input) throws Exception;
    }

    private final String title;

    @SuppressWarnings("ImmutableEnumChecker") // Stateless.
    private final Predicate<Input> takes;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Loader loader;

    Rival(String title, Predicate<Input> takes, Loader loader) {
        this.title = title;
        this.takes = takes;
        this.loader = loader;
    }

    /** Returns its name on the command line. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String title() {
        return title;
    }

    public boolean takes(Input input) {
        return takes.test(input);
    }

    /** Returns whether it can run on this machine. Hyperscan is native code, for Linux on x86-64. */
    public boolean isAvailable() {
        return this != HYPERSCAN || Hyperscan.isAvailable();
    }

    public Contestant load(Input input) throws Exception {
        return loader.load(input);
    }

    private static boolean isFlat(Input input) {
        return FlatForm.of(input).isPresent();
    }
}
