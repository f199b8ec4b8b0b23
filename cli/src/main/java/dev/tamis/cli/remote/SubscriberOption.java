package dev.tamis.cli.remote;

import dev.tamis.toolkit.subscription.SubscriptionEntry;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Whose subscriptions or inbox a command is about. */
final class SubscriberOption {
    @Option(
            names = "--as",
            paramLabel = "NAME",
            description = "The subscriber (default: TAMIS_SUBSCRIBER, or 'default').")
    private @Nullable String name;

    boolean isGiven() {
        return name != null;
    }

    String name() {
        String usual = System.getenv().getOrDefault("TAMIS_SUBSCRIBER", "");
        return Objects.requireNonNullElse(name, usual.isEmpty() ? SubscriptionEntry.DEFAULT_SUBSCRIBER : usual);
    }

    String advice() {
        return name == null ? "; this acted for '" + name() + "', and --as names another" : "";
    }

    /** Returns this option as it has to be repeated to another command. */
    String repeated() {
        return RemoteCommand.typed("--as", name);
    }
}
