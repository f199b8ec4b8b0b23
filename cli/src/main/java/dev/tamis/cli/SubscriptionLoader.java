package dev.tamis.cli;

import dev.tamis.cli.shell.Progress;
import dev.tamis.cli.shell.Screen;
import dev.tamis.cli.shell.Source;
import dev.tamis.cli.shell.SourceStream;
import dev.tamis.engine.Changes;
import dev.tamis.engine.Compiled;
import dev.tamis.engine.Engine;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.variables.Context;
import dev.tamis.engine.variables.ContextJson;
import dev.tamis.toolkit.subscription.Delivery;
import dev.tamis.toolkit.subscription.InvalidSubscription;
import dev.tamis.toolkit.subscription.SubscriptionEntry;
import dev.tamis.toolkit.subscription.SubscriptionJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Streams subscriptions into an engine as one change, and names every bad one. */
final class SubscriptionLoader {
    private final Engine<Name> engine;
    private final Screen screen;
    private final Listener onRead;
    private final Instant started = Instant.now();
    private final List<Name> inactive = new ArrayList<>();
    private final Map<Definition, Compiled> scopes = new HashMap<>();
    private int faults;
    private int withoutContext;

    /** Hears of each subscription before it is compiled. */
    interface Listener {
        void accept(String name, String subscriber, Definition definition, @Nullable Definition scope);
    }

    SubscriptionLoader(Engine<Name> engine, Screen screen, Listener onRead) {
        this.onRead = onRead;
        this.engine = engine;
        this.screen = screen;
    }

    /** Returns whether the file was good. Contexts come first, so that each subscription is filed just once. */
    boolean loadContexts(Source file) {
        Optional<Map<String, Context>> contexts = SourceStream.load(file, screen, "Loading", ContextJson::readAll);
        contexts.ifPresent(engine::setContexts);
        return contexts.isPresent();
    }

    /** Returns whether all were good. If not, the engine holds only some of them. */
    boolean load(List<Definition> inline, List<Source> files) {
        try (Progress progress = new Progress(screen, "Loading", files)) {
            engine.change(changes -> {
                for (Definition definition : inline) {
                    String fault = put(
                            changes,
                            new SubscriptionEntry(
                                    Compiled.DEFAULT_SUBSCRIBER, definition.text(), definition, Delivery.INBOX));
                    if (fault != null) {
                        refuse("subscription '" + definition.text() + "': " + fault);
                    }
                }
                files.forEach(file -> load(file, changes, progress));
                inactive.forEach(changes::remove);
            });
        }
        if (faults == 0 && !inactive.isEmpty()) {
            screen.tell(
                    "tamis: subscriptions that are paused or have expired, and so match nothing: " + inactive.size());
        }
        if (faults == 0 && engine.size() == 0) {
            screen.tell("tamis: there are no subscriptions, so nothing will match");
        }
        return faults == 0;
    }

    /** Tells of the likeliest slip with contexts: a file that names other subscribers, or none given. */
    void warnOfMissingContexts() {
        if (faults == 0 && withoutContext > 0) {
            screen.tell("tamis: subscriptions that read a $name, but whose subscriber has nothing in --context: "
                    + withoutContext);
        }
    }

    private void load(Source file, Changes<Name> changes, Progress progress) {
        try (InputStream stream = SourceStream.open(file, progress, () -> {})) {
            SubscriptionJson.readAll(stream, new SubscriptionJson.Receiver() {
                @Override
                public void accept(SubscriptionEntry entry, long line, long column) {
                    String fault = put(changes, entry);
                    if (fault == null && (entry.paused() || entry.hasExpired(started))) {
                        inactive.add(new Name(entry.name()));
                    }
                    if (fault != null) {
                        SubscriptionLoader.this.refuse(file.name() + ":" + line + ":" + column + ": subscription '"
                                + entry.name() + "': " + fault);
                    }
                }

                @Override
                public void refuse(InvalidSubscription fault) {
                    SubscriptionLoader.this.refuse(file.name() + ":" + fault.getMessage());
                }
            });
        } catch (UncheckedIOException e) {
            refuse(file.complaint(Objects.requireNonNull(e.getCause())));
        } catch (IOException e) {
            refuse(file.complaint(e));
        }
    }

    /** Returns what is wrong with the subscription, or null. */
    private @Nullable String put(Changes<Name> changes, SubscriptionEntry entry) {
        String name = entry.name();
        String subscriber = entry.subscriber();
        Definition scope = entry.confinement().scopeFilter();
        onRead.accept(name, subscriber, entry.definition(), scope);
        try {
            Compiled compiled = engine.compile(entry.definition(), engine.schema(), entry.standing())
                    .forSubscriber(subscriber);
            if (compiled.readsContext() && engine.context(subscriber).isEmpty()) {
                withoutContext++;
            }
            if (scope != null) {
                Compiled limit = scopes.computeIfAbsent(scope, engine::compile);
                if (limit.readsContext()) {
                    return "a scope cannot read context";
                }
                compiled = compiled.within(limit);
            }
            return changes.put(new Name(name), compiled) ? "duplicate id: an earlier subscription has it too" : null;
        } catch (InvalidCondition e) {
            return e.getMessage();
        }
    }

    private void refuse(String complaint) {
        faults++;
        screen.tell(complaint);
    }
}
