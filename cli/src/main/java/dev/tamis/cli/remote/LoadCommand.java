package dev.tamis.cli.remote;

import dev.tamis.broker.json.Json;
import dev.tamis.cli.shell.Amounts;
import dev.tamis.cli.shell.Exit;
import dev.tamis.cli.shell.Screen;
import dev.tamis.cli.shell.Source;
import dev.tamis.cli.shell.SourceFeeder;
import dev.tamis.client.Client;
import dev.tamis.workloads.Scale;
import dev.tamis.workloads.Workload;
import dev.tamis.workloads.Workloads;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tamis load}: what a broker takes, and how soon it answers. */
@Command(
        name = "load",
        description = "Publishes files or a generated workload at a set rate, and shows the rate and latency achieved.",
        customSynopsis = "tamis load (FILE... | --workload NAME) [OPTIONS]",
        sortOptions = false,
        footerHeading =
                "%nThe messages and subscriptions are real: use a broker that you can throw away.%n%nExamples:%n",
        footer = {
            "  tamis load --rate 500 orders.jsonl",
            "  tamis load --workload auction --subscribe 250000 --rate 2000 --duration 30s"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class LoadCommand extends RemoteCommand {
    private static final long SEED = 1;
    private static final Duration USUAL_DURATION = Duration.ofSeconds(10);
    private static final int MOST_CONNECTIONS = 1_024;
    private static final int LARGEST_BATCH = 100_000;
    private static final int IMPORT_SUBSCRIPTIONS = 50_000;
    private static final int SUBSCRIPTIONS_EACH = 100;

    @Parameters(paramLabel = "FILE", description = "Messages, as 'tamis publish' reads them.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = "--workload",
            paramLabel = "NAME",
            completionCandidates = Names.class,
            description = "Generates the messages: ${COMPLETION-CANDIDATES}.")
    private @Nullable String workload;

    @Option(
            names = "--subscribe",
            paramLabel = "N",
            description = "First registers this many of the workload's subscriptions, for subscribers named load-*.")
    private int subscriptions;

    @Option(
            names = "--rate",
            paramLabel = "N",
            description = "Messages a second; 0 is as fast as the broker answers (default: 1000).")
    private double rate = 1_000;

    @Option(
            names = "--duration",
            paramLabel = "SPAN",
            converter = Amounts.Age.class,
            description = "How long, going round the messages (default: files once, a workload 10s).")
    private @Nullable Duration duration;

    @Option(names = "--batch", paramLabel = "N", description = "JSON messages in each request (default: 1).")
    private int batch = 1;

    @Option(names = "--connections", paramLabel = "N", description = "The most requests at once (default: 32).")
    private int connections = 32;

    @Mixin
    private MessageOptions options;

    @Override
    int run(Screen screen) throws InterruptedException {
        refuseIf(files.isEmpty() == (workload == null), "give either files or --workload");
        refuseIf(subscriptions < 0 || (subscriptions > 0 && workload == null), "--subscribe N needs --workload");
        refuseIf(!(rate >= 0), "--rate cannot be negative");
        refuseIf(batch < 1 || batch > LARGEST_BATCH, "--batch must be from 1 to " + LARGEST_BATCH);
        refuseIf(
                connections < 1 || connections > MOST_CONNECTIONS,
                "--connections must be from 1 to " + MOST_CONNECTIONS);
        Workload generated = workload == null ? null : Workloads.generate(workload, SEED, Scale.FULL);
        List<byte[]> messages = generated == null
                ? read(screen)
                : IntStream.range(0, generated.messageCount())
                        .mapToObj(generated::message)
                        .toList();
        refuseIf(batch > 1 && !messages.stream().allMatch(RequestBodies::mayShare), "only JSON can be sent in batches");
        Client client = connect(screen);
        if (generated != null) {
            subscribe(client, generated, screen);
        }
        Duration span = generated == null ? duration : Objects.requireNonNullElse(duration, USUAL_DURATION);
        Readings readings = new Readings(screen);
        new Load(messages, batch, rate, span)
                .run(
                        body -> client.withPatience(Duration.ZERO).publish(options.publication(body)),
                        connections,
                        readings);
        readings.conclude(rate);
        return readings.anyFailed() ? Exit.UNREADABLE : Exit.OK;
    }

    private List<byte[]> read(Screen screen) {
        Reel reel = new Reel(screen);
        new SourceFeeder(name(), reel, screen, options.each(), RequestBodies.LIMITS)
                .feed("Reading", Source.named(files, standardInput()));
        return reel.messages();
    }

    private void subscribe(Client client, Workload generated, Screen screen) {
        for (long first = 0; first < subscriptions; first += IMPORT_SUBSCRIPTIONS) {
            ByteArrayOutputStream lines = new ByteArrayOutputStream();
            int end = (int) Math.min(subscriptions, first + IMPORT_SUBSCRIPTIONS);
            IntStream.range((int) first, end).forEach(number -> {
                lines.writeBytes(subscription(generated, number));
                lines.write('\n');
            });
            client.importSubscriptions(lines.toByteArray());
            screen.tell("Registered " + counted(end, "subscription.", "subscriptions."));
        }
    }

    private byte[] subscription(Workload generated, int number) {
        return Json.text(Map.of(
                        "subscriber",
                        "load-" + number / SUBSCRIPTIONS_EACH,
                        "id",
                        workload + "-" + number,
                        generated.syntax().name().toLowerCase(Locale.ROOT),
                        generated.condition(number)))
                .getBytes(StandardCharsets.UTF_8);
    }

    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Workloads.names().iterator();
        }
    }
}
