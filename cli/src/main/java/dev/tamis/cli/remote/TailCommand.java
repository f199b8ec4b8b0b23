package dev.tamis.cli.remote;

import dev.tamis.cli.shell.Exit;
import dev.tamis.cli.shell.Screen;
import dev.tamis.client.Claim;
import dev.tamis.client.Client;
import dev.tamis.client.ClientException;
import dev.tamis.client.Event;
import dev.tamis.client.Group;
import dev.tamis.client.Listener;
import dev.tamis.client.Notification;
import dev.tamis.client.Subscriber;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code tamis tail}: an inbox, or a group's jobs, on standard output. */
@Command(
        name = "tail",
        description = "Prints a subscriber's notifications as JSON lines, and waits for more.",
        customSynopsis = "tamis tail [OPTIONS]",
        sortOptions = false,
        footerHeading = "%nIt starts after the last acknowledged one, and outlasts a broker's restart.%n%nExamples:%n",
        footer = {
            "  tamis tail",
            "  tamis tail --group push --ack",
            "  tamis tail --as ann --ack --no-follow --print-messages >> wanted.jsonl"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class TailCommand extends RemoteCommand {
    private static final int CLAIMED = 100;

    @Mixin
    private SubscriberOption subscriber;

    @Option(
            names = "--group",
            paramLabel = "NAME",
            description = "Claims this group's jobs instead, as one of its workers.")
    private @Nullable String group;

    @Option(names = "--after", paramLabel = "CURSOR", description = "Starts after this notification.")
    private @Nullable String after;

    @Option(names = "--ack", description = "Acknowledges what it has printed, so that the next run goes on from there.")
    private boolean acknowledge;

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "Ends after this many notifications.")
    private long limit = Long.MAX_VALUE;

    @Option(names = "--no-follow", description = "Ends when there are no more for now.")
    private boolean noFollow;

    @Option(names = "--print-messages", description = "Prints only the messages, and the results of transforms.")
    private boolean printMessages;

    @Override
    int run(Screen screen) throws InterruptedException {
        refuseIf(limit < 1, "--limit must be at least 1");
        refuseIf(
                group != null && (after != null || subscriber.isGiven()), "--group goes with neither --as nor --after");
        Client connected = connect(screen);
        // A listener waits through any outage, but an acknowledgement only for the client's patience.
        Client client = noFollow ? connected : connected.withPatience(ChronoUnit.FOREVER.getDuration());
        if (group != null) {
            work(client.group(group), screen);
            return Exit.OK;
        }
        Subscriber owner = client.subscriber(subscriber.name());
        try {
            follow(after == null ? owner.listen() : owner.listenAfter(after), screen);
        } catch (ClientException e) {
            if (e.status().orElse(0) == 404) {
                throw new Trouble(e.getMessage() + "; make it with: tamis subscribe" + sameBroker()
                        + subscriber.repeated() + " --filter TRUE");
            }
            throw e;
        }
        return Exit.OK;
    }

    @Override
    String adviceIfForbidden() {
        return group == null ? subscriber.advice() : "";
    }

    private void follow(Listener listener, Screen screen) throws InterruptedException {
        for (long printed = 0; printed < limit; ) {
            Optional<Event> event = noFollow ? listener.poll() : Optional.of(listener.take());
            if (event.isEmpty()) {
                return;
            } else if (event.get() instanceof Notification notification) {
                print(notification, screen);
                printed++;
            } else {
                screen.tell(name() + ": notifications are missing here; retention or a link lost them");
            }
            if (listener.available() == 0 || printed == limit) {
                // Only what has left the process is acknowledged.
                screen.flush();
                if (acknowledge) {
                    listener.acknowledge();
                }
            }
        }
    }

    private void work(Group jobs, Screen screen) {
        for (long printed = 0; printed < limit; ) {
            List<Claim> claims = jobs.claim(
                    (int) Math.min(CLAIMED, limit - printed), noFollow ? Duration.ZERO : Duration.ofMinutes(1));
            if (claims.isEmpty() && noFollow) {
                return;
            }
            claims.forEach(claim -> print(claim, screen));
            printed += claims.size();
            screen.flush();
            int late = acknowledge ? jobs.acknowledge(claims).size() : 0;
            if (late > 0) {
                screen.tell(name() + ": " + counted(late, "job", "jobs") + " outlasted the lease, and may come again");
            }
        }
    }

    private void print(Claim claim, Screen screen) {
        if (claim.followsGap()) {
            screen.tell(name() + ": jobs are missing here; retention or a link lost them");
        }
        if (printMessages) {
            claim.body().ifPresent(body -> printLine(screen, body.stripTrailing()));
            claim.matches().forEach(match -> match.results().values().forEach(result -> printLine(screen, result)));
        } else {
            printLine(screen, claim.json());
        }
    }

    private void print(Notification notification, Screen screen) {
        if (printMessages) {
            notification.body().ifPresent(body -> printLine(screen, body.stripTrailing()));
            notification.results().values().forEach(result -> printLine(screen, result));
        } else {
            printLine(screen, notification.json());
        }
    }
}
