package dev.tamis.cli;

import dev.tamis.cli.shell.Assignments;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.language.On;
import dev.tamis.engine.variables.Params;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that give a command its subscriptions. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class SubscriptionOptions {
    @Option(
            names = {"-s", "--subscriptions"},
            paramLabel = "FILE",
            description =
                    "Subscriptions as JSON Lines or a JSON array, each like {\"id\":\"cheap\",\"filter\":\"price < 20\"}.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = "--filter",
            paramLabel = "EXPR",
            description = "A subscription in the filter language. Its id is its text.")
    private Set<String> filters = new LinkedHashSet<>();

    @Option(names = "--xpath", paramLabel = "EXPR", description = "A subscription in XPath 3.1. Its id is its text.")
    private Set<String> xpaths = new LinkedHashSet<>();

    @Option(names = "--xquery", paramLabel = "EXPR", description = "A subscription in XQuery 3.1. Its id is its text.")
    private Set<String> xqueries = new LinkedHashSet<>();

    @Option(
            names = "--pattern",
            paramLabel = "JSON",
            description = "A subscription as an EventBridge pattern. Its id is its text.")
    private Set<String> patterns = new LinkedHashSet<>();

    @Option(
            names = "--ns",
            paramLabel = "PREFIX=URI",
            description =
                    "Binds a prefix for --xpath and --xquery. =URI sets the default element namespace, and '=##any' accepts any.")
    private Map<String, String> namespaces = new LinkedHashMap<>();

    @Option(
            names = "--param",
            paramLabel = "NAME=VALUE",
            description = "A constant that --filter, --xpath and --xquery read as $$NAME. Repeat a name for a list.")
    private List<String> params = new ArrayList<>();

    @Option(
            names = "--on",
            paramLabel = "WHEN",
            description =
                    "When those conditions notify: match (default), enter, leave or match-or-leave. See --key-by.")
    private String on = On.MATCH.key();

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    List<String> files() {
        return files;
    }

    /** Returns the conditions that were given as arguments. */
    List<Definition> inline() {
        Params given = parameters();
        On when = when();
        return Stream.of(
                        filters.stream().map(text -> Definition.of(Language.FILTER, text)),
                        xpaths.stream().map(text -> new Definition(Language.XPATH, text, namespaces, false, Set.of())),
                        xqueries.stream()
                                .map(text ->
                                        Definition.of(Language.XQUERY, text).withNamespaces(namespaces)),
                        patterns.stream().map(text -> Definition.of(Language.PATTERN, text)))
                .flatMap(definitions -> definitions)
                .map(each -> each.language() == Language.PATTERN ? each : each.withParams(given))
                .map(each -> each.withOn(when))
                .toList();
    }

    private On when() {
        On when;
        try {
            when = On.parse("--on", on);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(command.commandLine(), e.getMessage(), e);
        }
        if (when != On.MATCH && Stream.of(filters, xpaths, xqueries, patterns).allMatch(Set::isEmpty)) {
            throw new ParameterException(
                    command.commandLine(), "--on goes with a condition such as --filter; in a file, give \"on\"");
        }
        return when;
    }

    private Params parameters() {
        if (!params.isEmpty() && filters.isEmpty() && xpaths.isEmpty() && xqueries.isEmpty()) {
            throw new ParameterException(
                    command.commandLine(),
                    "--param goes with --filter, --xpath or --xquery; in a file, give \"params\"");
        }
        try {
            return Params.NONE.with(Assignments.read("--param", params));
        } catch (IllegalArgumentException e) {
            throw new ParameterException(command.commandLine(), e.getMessage(), e);
        }
    }
}
