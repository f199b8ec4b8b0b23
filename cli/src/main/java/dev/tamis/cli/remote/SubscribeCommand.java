package dev.tamis.cli.remote;

import dev.tamis.cli.shell.Assignments;
import dev.tamis.cli.shell.Exit;
import dev.tamis.cli.shell.Screen;
import dev.tamis.cli.shell.Source;
import dev.tamis.client.ClientException;
import dev.tamis.client.Subscriber;
import dev.tamis.client.Subscription;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tamis subscribe}: changes what a broker's subscriber wants. */
@Command(
        name = "subscribe",
        description = "Registers, replaces or removes a subscription on a broker.",
        customSynopsis = {
            "tamis subscribe [ID] (--filter | --xpath | --xquery | --pattern) TEXT",
            "   or: tamis subscribe (--remove ID | --context NAME=VALUE... | -s FILE)"
        },
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  tamis subscribe cheap --filter 'price < 20'",
            "  tamis subscribe --as ann --filter 'price < $$budget' --context budget=50",
            "  tamis subscribe -s subscriptions.jsonl"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class SubscribeCommand extends RemoteCommand {
    private static final int LONGEST_ID = 200;

    @Parameters(paramLabel = "ID", arity = "0..1", description = "Its id (default: the text of its condition).")
    private @Nullable String id;

    @Mixin
    private ConditionOptions condition;

    @Mixin
    private SubscriberOption subscriber;

    @Option(
            names = "--context",
            paramLabel = "NAME=VALUE",
            description = "Sets what conditions read as $$NAME. Repeat a name for a list; NAME= unsets it.")
    private List<String> context = new ArrayList<>();

    @Option(names = "--remove", description = "Removes the subscription.")
    private boolean remove;

    @Option(
            names = {"-s", "--subscriptions"},
            paramLabel = "FILE",
            description = "Imports a file of subscriptions, or -, whole or not at all.")
    private @Nullable String file;

    @Override
    int run(Screen screen) {
        Optional<String> text = condition.text();
        refuseIf(
                text.isEmpty() && condition.hasSettings(),
                "--param, --topic, --ns, --select, --on, --delivery, --since and --expires need a condition, such as --filter TRUE");
        if (file != null) {
            refuseIf(
                    id != null || text.isPresent() || remove || !context.isEmpty() || subscriber.isGiven(),
                    "-s takes ids, conditions and subscribers from the file, and no others");
            byte[] lines = read(file);
            screen.tell("Imported "
                    + counted(connect(screen).importSubscriptions(lines), "subscription.", "subscriptions."));
        } else if (remove) {
            refuseIf(id == null || text.isPresent() || !context.isEmpty(), "--remove takes an id, and nothing else");
            if (!connect(screen).subscriber(subscriber.name()).unsubscribe(Objects.requireNonNull(id))) {
                throw new Trouble("'" + subscriber.name() + "' has no subscription '" + id + "'");
            }
            screen.tell("Removed '" + id + "'.");
        } else {
            refuseIf(
                    text.isEmpty() && (id != null || context.isEmpty()),
                    "give a condition, as in --filter 'price < 20'");
            subscribe(text, screen);
        }
        return Exit.OK;
    }

    @Override
    String adviceIfForbidden() {
        return file == null ? subscriber.advice() : "";
    }

    private void subscribe(Optional<String> text, Screen screen) {
        Map<String, @Nullable Object> values = Assignments.read("--context", context);
        Optional<Subscription> subscription = text.map(any -> condition.subscription());
        String name = Objects.requireNonNullElse(id, condition.ownId());
        refuseIf(id == null && name.length() > LONGEST_ID, "this condition is too long to be its own id; give one");
        Subscriber owner = connect(screen).subscriber(subscriber.name());
        if (!values.isEmpty()) {
            try {
                owner.updateContext(values);
            } catch (ClientException e) {
                if (e.status().orElse(0) != 404 || subscription.isEmpty()) {
                    throw e;
                }
                // Only a subscription makes a missing subscriber, and the real one must not match without its context.
                owner.subscribe(name, Subscription.filter("FALSE"));
                owner.unsubscribe(name);
                owner.updateContext(values);
            }
            screen.tell("Set the context of '" + subscriber.name() + "'.");
        }
        if (subscription.isPresent()) {
            owner.subscribe(name, subscription.get());
            screen.tell(
                    condition.goesToInbox()
                            ? "Subscribed. To watch: tamis tail" + sameBroker() + subscriber.repeated()
                            : "Subscribed.");
        }
    }

    private byte[] read(String name) {
        List<Source> sources = Source.named(List.of(name), standardInput());
        refuseIf(sources.size() != 1, "-s takes one file");
        try (InputStream stream = sources.get(0).opener().open()) {
            return stream.readAllBytes();
        } catch (IOException e) {
            throw new Trouble(sources.get(0).complaint(e));
        }
    }
}
