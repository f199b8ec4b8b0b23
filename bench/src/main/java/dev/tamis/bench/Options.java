package dev.tamis.bench;

import dev.tamis.bench.section.Section;
import dev.tamis.workloads.Scale;
import dev.tamis.workloads.Workloads;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line, which the launching JVM and each workload's JVM both read. */
@Command(
        name = "bench/run",
        sortOptions = false,
        usageHelpWidth = 110,
        description = "Measures Tamis beside its peers. With no arguments it runs everything. See docs/benchmarks.md.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  bench/run throughput --workload ticker --only tamis,floor,loop",
            "  bench/run throughput cold --workload paths --subscriptions queries.txt.gz --messages documents/",
            "  bench/run --report"
        })
final class Options {
    @Parameters(
            paramLabel = "SECTION",
            completionCandidates = SectionNames.class,
            description = "${COMPLETION-CANDIDATES}")
    List<String> sections = new ArrayList<>();

    @Option(
            names = "--workload",
            split = ",",
            paramLabel = "NAME",
            completionCandidates = WorkloadNames.class,
            description = "${COMPLETION-CANDIDATES}. By default each section runs on its usual ones.")
    List<String> workloads = new ArrayList<>();

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "NAME",
            completionCandidates = Choices.class,
            description = "Contestants and mechanisms: ${COMPLETION-CANDIDATES}. Tamis always runs.")
    Set<String> only = new HashSet<>();

    @Option(
            names = "--subscriptions",
            paramLabel = "FILE",
            description = "JSON Lines, one XPath a line, or a folder of XQuery files. It runs under the name,"
                    + " and with the targets, of --workload.")
    @Nullable
    Path subscriptions;

    @Option(
            names = "--messages",
            paramLabel = "DIR",
            description = "The messages for --subscriptions, JSON from which the patterns workload draws its rules,"
                    + " or for agents a folder with regexes.txt and agents.txt.")
    @Nullable
    Path messages;

    @Option(
            names = "--scale",
            paramLabel = "FACTOR",
            description = "Multiplies the number of generated subscriptions (default: 1).")
    double scale = 1;

    @Option(names = "--seed", paramLabel = "N", description = "Seeds the generators (default: 1).")
    long seed = 1;

    @Option(
            names = "--length",
            paramLabel = "FACTOR",
            description = "Multiplies every warm-up, check and iteration (default: 1).")
    double length = 1;

    @Option(
            names = "--jvms",
            paramLabel = "N",
            description =
                    "Runs each workload in so many JVMs, and shows the median of each result (default: ${DEFAULT-VALUE}).")
    int jvms = 3;

    @Option(names = "--jfr", paramLabel = "FILE", description = "Profiles Tamis's timed stretches, on one workload.")
    @Nullable
    Path jfr;

    @Option(names = "--results", paramLabel = "DIR", description = "Where results accumulate (default: bench/results).")
    Path results = Path.of(System.getProperty("bench.results", "results"));

    @Option(names = "--report", description = "Runs nothing, and prints the latest of all results so far.")
    boolean report;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    static final class SectionNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Section.all().stream().map(Section::name).iterator();
        }
    }

    static final class WorkloadNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.concat(
                            Workloads.names().stream(),
                            Section.all().stream().flatMap(section -> section.workloads().stream()))
                    .distinct()
                    .iterator();
        }
    }

    static final class Choices implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Section.all().stream()
                    .flatMap(section -> section.choices().stream())
                    .iterator();
        }
    }

    /** Throws {@link IllegalArgumentException} with the cause if the options make no sense together. */
    void validate() {
        requireAmong("section", sections, new SectionNames());
        requireAmong("contestant or mechanism", only, new Choices());
        require(jvms > 0, "--jvms must be above 0");
        require(length > 0, "--length must be above 0");
        require(
                new Scale(scale).equals(Scale.FULL) || subscriptions == null,
                "--scale does not apply to --subscriptions");
        if (subscriptions == null) {
            requireAmong("workload", workloads, new WorkloadNames());
            require(
                    messages == null || workloads.equals(List.of("patterns")) || workloads.equals(List.of("agents")),
                    "--messages needs --subscriptions, or --workload patterns or agents");
        } else {
            require(
                    messages != null && workloads.size() == 1,
                    "--subscriptions needs --messages, and one --workload to name them");
            require(!sectionsFor(workloads.get(0)).isEmpty(), "name the sections to run on '" + workloads.get(0) + "'");
        }
        require(jfr == null || plannedWorkloads().size() == 1, "--jfr needs one --workload");
    }

    List<String> plannedWorkloads() {
        return workloads.isEmpty()
                ? chosenSections()
                        .flatMap(section -> section.workloads().stream())
                        .distinct()
                        .toList()
                : workloads;
    }

    /** A section that is named runs on any workload that is named; otherwise it keeps to its usual ones. */
    List<Section> sectionsFor(String workload) {
        boolean anywhere = !sections.isEmpty() && !workloads.isEmpty();
        return chosenSections()
                .filter(section -> anywhere || section.workloads().contains(workload))
                .toList();
    }

    private Stream<Section> chosenSections() {
        return Section.all().stream().filter(section -> sections.isEmpty() || sections.contains(section.name()));
    }

    private static void requireAmong(String kind, Collection<String> given, Iterable<String> known) {
        var names = new ArrayList<String>();
        known.forEach(names::add);
        given.forEach(name -> require(
                names.contains(name),
                "no " + kind + " is called '" + name + "'; there are " + String.join(", ", names)));
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
