package dev.tamis.cli.remote;

import dev.tamis.broker.json.Json;
import dev.tamis.broker.json.Member;
import dev.tamis.cli.apply.Part;
import dev.tamis.cli.apply.Plan;
import dev.tamis.cli.apply.Step;
import dev.tamis.cli.apply.Step.Action;
import dev.tamis.cli.apply.Target;
import dev.tamis.cli.shell.Exit;
import dev.tamis.cli.shell.Screen;
import dev.tamis.cli.shell.Source;
import dev.tamis.cli.shell.SourceStream;
import dev.tamis.client.Client;
import dev.tamis.client.ClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tamis apply}: makes a broker have what a file says. */
@Command(
        name = "apply",
        description = "Gives a broker the subscribers, deliveries, groups and subscriptions of a file.",
        customSynopsis = "tamis apply FILE [--prune] [--dry-run]",
        sortOptions = false,
        footerHeading = "%nIt prints a JSON line for each change. A file is like this:%n",
        footer = {
            "  {\"subscribers\": {\"ann\": {",
            "     \"deliveries\": {\"chat\": {\"url\": \"https://example.org/hook\"}},",
            "     \"subscriptions\": {\"big\": {\"filter\": \"sum > 9\", \"delivery\": \"chat\"}}}},",
            "   \"groups\": {\"push\": {\"subscribers\": \"user-*\"}}}"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ApplyCommand extends RemoteCommand {
    /** A broker commits the requests that wait together. */
    private static final int CONNECTIONS = 16;

    private static final Set<String> SHOWN_ONCE = Set.of("token", "secret", "webhookSecret");

    @Parameters(paramLabel = "FILE", description = "The file, or - for standard input.")
    private String file;

    @Option(names = "--prune", description = "Also deletes whatever the file's lists do not have.")
    private boolean prune;

    @Option(names = "--dry-run", description = "Tells what would change, and changes nothing.")
    private boolean dryRun;

    private int changes;

    @Override
    int run(Screen screen) {
        List<Source> sources = Source.named(List.of(file), standardInput());
        refuseIf(sources.size() != 1, "it takes one file");
        Optional<Part> content =
                SourceStream.load(sources.get(0), screen, "Reading", stream -> Part.of(stream.readAllBytes()));
        if (content.isEmpty()) {
            return Exit.WRONG_CALL;
        }
        Client client = connect(screen);
        Plan plan = new Plan(content.get(), client, System.getenv(), prune);
        if (!plan.faults().isEmpty()) {
            plan.faults().forEach(fault -> screen.tell(file + ":" + fault.getMessage()));
            screen.tell("Nothing was changed.");
            return Exit.WRONG_CALL;
        }
        int status = Exit.OK;
        if (dryRun) {
            plan.steps().forEach(step -> report(step, "{}", screen));
        } else {
            status = take(plan.steps(), client, screen);
        }
        screen.tell((dryRun ? "Would make " : status == Exit.OK ? "Made " : "Stopped after ")
                + counted(changes, "change.", "changes."));
        return status;
    }

    /** Ends after a phase in which a step has failed, so nothing is deleted while its successor is missing. */
    private int take(List<Step> steps, Client client, Screen screen) {
        ExecutorService connections = Executors.newFixedThreadPool(CONNECTIONS);
        try {
            int status = Exit.OK;
            for (List<Step> phase : steps.stream()
                    .collect(Collectors.groupingBy(Step::phase, TreeMap::new, Collectors.toList()))
                    .values()) {
                List<CompletableFuture<String>> answers = new ArrayList<>();
                phase.forEach(
                        step -> answers.add(CompletableFuture.supplyAsync(() -> send(step, client), connections)));
                for (int i = 0; i < phase.size(); i++) {
                    status = Math.max(status, await(phase.get(i), answers.get(i), screen));
                }
                if (status != Exit.OK) {
                    break;
                }
            }
            return status;
        } finally {
            connections.shutdownNow();
        }
    }

    private static String send(Step step, Client client) {
        if (step.action() != Action.DELETE) {
            return client.request("PUT", step.target().path(), step.body());
        }
        try {
            client.request("DELETE", step.target().path(), null);
        } catch (ClientException e) {
            if (e.status().orElse(0) != 404) {
                throw e;
            }
        }
        return "{}";
    }

    private int await(Step step, CompletableFuture<String> answer, Screen screen) {
        try {
            report(step, answer.join(), screen);
            return Exit.OK;
        } catch (CompletionException e) {
            if (!(e.getCause() instanceof ClientException refusal)) {
                throw e;
            } else if (refusal.isTemporary()) {
                throw refusal;
            }
            // The broker's line and column are those of the request, which the user has not seen.
            String cause = step.target() + ": "
                    + String.valueOf(refusal.getMessage()).replaceFirst("^line \\d+, column \\d+: ", "");
            Part source = step.source();
            screen.tell(
                    source == null
                            ? name() + ": " + cause
                            : file + ":" + source.fault(cause).getMessage());
            return statusOf(refusal);
        }
    }

    private void report(Step step, String answer, Screen screen) {
        if (step.action() == Action.REFRESH) {
            return;
        }
        changes++;
        Target target = step.target();
        printLine(screen, Json.text(json -> {
            json.writeStartObject();
            json.writeStringField("action", step.action().name().toLowerCase(Locale.ROOT));
            if (target.subscriber() != null) {
                json.writeStringField("subscriber", target.subscriber());
            }
            json.writeStringField(target.kind().name().toLowerCase(Locale.ROOT), target.name());
            if (!step.keys().isEmpty()) {
                json.writeFieldName("keys");
                Json.writeStrings(json, step.keys());
            }
            for (Member member : Member.of(answer)) {
                if (SHOWN_ONCE.contains(member.key()) && !member.isNull() && !isInFile(member.text(), step)) {
                    json.writeStringField(member.key(), member.text());
                }
            }
            json.writeEndObject();
        }));
    }

    private static boolean isInFile(String secret, Step step) {
        return String.valueOf(step.body()).contains(secret);
    }
}
