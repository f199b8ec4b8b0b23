package dev.tamis.cli.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tamis.cli.apply.Step.Action;
import dev.tamis.cli.apply.Target.Kind;
import dev.tamis.client.Client;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.toolkit.subscription.Confinement;
import dev.tamis.toolkit.subscription.Delivery;
import dev.tamis.toolkit.subscription.InvalidSubscription;
import dev.tamis.toolkit.subscription.Names;
import dev.tamis.toolkit.subscription.SubscriptionEntry;
import dev.tamis.toolkit.subscription.SubscriptionJson;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps from what a broker has to what a file says, and the faults of that file. Making it changes nothing. */
public final class Plan {
    private final Inventory inventory;
    private final Map<String, String> environment;
    private final boolean prunes;
    private final Engine<?> engine = new Engine<>(Settings.DEFAULT);
    private final List<Step> steps = new ArrayList<>();
    private final List<MalformedInput> faults = new ArrayList<>();

    public Plan(Part file, Client client, Map<String, String> environment, boolean prunes) {
        this.inventory = new Inventory(client);
        this.environment = environment;
        this.prunes = prunes;
        notingFaults(() -> {
            Map<String, Part> lists = file.members(List.of(Kind.SUBSCRIBER.plural, Kind.GROUP.plural));
            topLevel(
                    lists.get(Kind.GROUP.plural),
                    Kind.GROUP,
                    (group, part) -> settle(group, part, inventory.find(group)));
            topLevel(lists.get(Kind.SUBSCRIBER.plural), Kind.SUBSCRIBER, this::subscriber);
        });
        steps.sort(Comparator.comparingInt(Step::phase));
        faults.sort(Comparator.comparingLong(MalformedInput::line).thenComparingLong(MalformedInput::column));
    }

    /** Returns the steps in the order of their phases. They are incomplete if there are faults. */
    public List<Step> steps() {
        return steps;
    }

    public List<MalformedInput> faults() {
        return faults;
    }

    /** Lists these only to prune, so that a subscriber's own token is enough for its own part. */
    private void topLevel(@Nullable Part list, Kind kind, BiConsumer<Target, Part> planner) {
        Set<String> named = each(list, kind, null, planner);
        if (prunes && list != null) {
            prune(kind, null, inventory.list(kind, null).keySet(), named);
        }
    }

    private void subscriber(Target subscriber, Part part) {
        String name = subscriber.name();
        Optional<String> stored = inventory.find(subscriber);
        settle(subscriber, part, stored);
        Map<String, Part> keys = part.members();

        Map<String, String> deliveries = stored.isEmpty() ? Map.of() : inventory.list(Kind.DELIVERY, name);
        Part declared = keys.get(Kind.DELIVERY.plural);
        Set<String> reachable = each(
                declared,
                Kind.DELIVERY,
                name,
                (delivery, settings) ->
                        settle(delivery, settings, Optional.ofNullable(deliveries.get(delivery.name()))));
        Stream.of(Delivery.WEBHOOK, Delivery.EMAIL)
                .map(Delivery::key)
                .filter(keys::containsKey)
                .forEach(reachable::add);
        if (prunes && declared != null) {
            prune(Kind.DELIVERY, name, deliveries.keySet(), reachable);
        } else {
            reachable.addAll(deliveries.keySet());
        }
        reachable.add(Delivery.INBOX.key());

        Part list = keys.get(Kind.SUBSCRIPTION.plural);
        Map<String, String> subscriptions =
                new HashMap<>(stored.isEmpty() || list == null ? Map.of() : inventory.list(Kind.SUBSCRIPTION, name));
        Set<String> named = each(
                list,
                Kind.SUBSCRIPTION,
                name,
                (subscription, text) ->
                        subscription(subscription, text, subscriptions.get(subscription.name()), reachable));
        if (prunes) {
            // No file can hold one that was made over SOAP.
            subscriptions
                    .values()
                    .removeIf(json ->
                            Declaration.parse(json).path("delivery").asText().equals(Delivery.SOAP.key()));
            prune(Kind.SUBSCRIPTION, name, subscriptions.keySet(), named);
        }
    }

    private void subscription(Target target, Part part, @Nullable String stored, Set<String> deliveries) {
        part.members();
        try {
            SubscriptionEntry entry = read(part.member().text(), target);
            if (!entry.confinement().equals(Confinement.NONE)) {
                throw part.fault(target + ": give its subscriber's scope and quotas, in place of 'confinement'");
            } else if (!deliveries.contains(entry.delivery().key())) {
                throw part.fault(target + ": its subscriber has no delivery '"
                        + entry.delivery().key() + "'");
            }
            String json = SubscriptionJson.write(entry);
            if (stored == null && !entry.hasExpired(Instant.now())) {
                engine.admit(entry.definition());
                steps.add(new Step(Action.CREATE, target, List.of(), json, part));
            } else if (stored != null && !differences(json, stored).isEmpty()) {
                engine.admit(entry.definition());
                steps.add(new Step(Action.UPDATE, target, differences(json, stored), json, part));
            }
        } catch (InvalidSubscription fault) {
            throw part.fault(target + ": " + fault.reason());
        } catch (InvalidCondition fault) {
            throw part.fault(target + ": " + fault.getMessage());
        }
    }

    private static SubscriptionEntry read(String json, Target target) {
        return SubscriptionJson.read(json.getBytes(UTF_8), target.subscriber(), target.name());
    }

    /** Both are written as a broker writes them. */
    private static List<String> differences(String wanted, String stored) {
        JsonNode one = Declaration.parse(wanted);
        JsonNode other = Declaration.parse(stored).without("status");
        return Stream.concat(one.propertyStream(), other.propertyStream())
                .map(Map.Entry::getKey)
                .distinct()
                .filter(key -> !one.path(key).equals(other.path(key)))
                .toList();
    }

    private void settle(Target target, Part part, Optional<String> stored) {
        new Declaration(target, part, environment).from(stored).ifPresent(steps::add);
    }

    /** Plans each member of a list, and returns their names. */
    private Set<String> each(
            @Nullable Part list, Kind kind, @Nullable String subscriber, BiConsumer<Target, Part> planner) {
        Map<String, Part> members = list == null ? Map.of() : list.members();
        members.forEach((name, part) -> notingFaults(() -> {
            String fault = kind == Kind.SUBSCRIBER ? Names.faultOfSubscriber(name) : Names.faultOfId(name);
            if (fault != null || name.matches("\\.\\.?")) {
                throw part.fault(fault != null ? fault : "'" + name + "' cannot be a name, since no URL can hold it");
            }
            planner.accept(new Target(kind, subscriber, name), part);
        }));
        return new HashSet<>(members.keySet());
    }

    private void prune(Kind kind, @Nullable String subscriber, Set<String> stored, Set<String> named) {
        stored.stream()
                .filter(name -> !named.contains(name))
                .sorted()
                .forEach(name -> steps.add(Step.deleting(new Target(kind, subscriber, name))));
    }

    private void notingFaults(Runnable planning) {
        try {
            planning.run();
        } catch (MalformedInput fault) {
            faults.add(fault);
        }
    }
}
