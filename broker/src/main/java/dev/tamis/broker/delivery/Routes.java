package dev.tamis.broker.delivery;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.account.Access;
import dev.tamis.broker.account.Access.Right;
import dev.tamis.broker.account.Account;
import dev.tamis.broker.account.Accounts;
import dev.tamis.broker.delivery.SinkTable.SinkKey;
import dev.tamis.broker.log.Keys;
import dev.tamis.broker.log.Log;
import dev.tamis.broker.store.Storable;
import dev.tamis.broker.window.GroupSource;
import dev.tamis.broker.window.InboxSource;
import dev.tamis.broker.window.MatchWriter;
import dev.tamis.broker.window.SoleDelivery;
import dev.tamis.broker.window.Source;
import dev.tamis.broker.window.SubscriptionNames;
import dev.tamis.broker.window.SubscriptionNames.Label;
import dev.tamis.toolkit.subscription.Delivery;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/** Finds the route of a window, or that which a caller names and may use. A look for a sink blocks. */
final class Routes {
    private static final int SOURCES_KEPT = 10_000;

    /** A group's source changes with its subscribers. */
    private record SourceKey(long window, String selector) {}

    private final Access access;
    private final Accounts accounts;
    private final Log log;
    private final SubscriptionNames names;
    private final OutletRoute.Parts outletParts;
    private final SinkRoute.Parts sinkParts;
    private final Outlets outlets;
    private final MatchWriter matchWriter;

    /** A source remembers what it has counted, and a group's also who its members are. */
    private final Cache<SourceKey, Source> sources = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(SOURCES_KEPT)
            .expireAfterAccess(Duration.ofMinutes(10))
            .build();

    Routes(
            Access access,
            Accounts accounts,
            Log log,
            SubscriptionNames names,
            OutletRoute.Parts outletParts,
            SinkRoute.Parts sinkParts) {
        this.access = access;
        this.accounts = accounts;
        this.log = log;
        this.names = names;
        this.outletParts = outletParts;
        this.sinkParts = sinkParts;
        outlets = outletParts.outlets();
        matchWriter = new MatchWriter(accounts, names);
    }

    Optional<Route> withId(long id) {
        return outlets.withId(id)
                .flatMap(this::of)
                .or(() -> sinkParts.table().withWindow(id).map(this::of));
    }

    /** Returns the route for its owner: the subscriber, or the holder of the group's token. */
    Route require(Caller caller, DeliveryName name) {
        if (name.subscriber() == null) {
            return of(requireGroup(caller, name.id())).orElseThrow();
        }
        Account account = access.require(caller, name.subscriber(), Right.MANAGE);
        return outlets.named(account.id(), name.id())
                .flatMap(this::of)
                .or(() -> sinkParts
                        .table()
                        .find(new SinkKey(account.id(), Storable.require("an id", name.id())))
                        .map(this::of))
                .orElseThrow(() -> missing(name));
    }

    /** Returns the outlet for those who may change it: the subscriber, or for a group the administrator. */
    Outlet requireToChange(Caller caller, DeliveryName name) {
        return outlets.named(ownerOf(caller, name), name.id()).orElseThrow(() -> missing(name));
    }

    /** Returns the id under which the outlet is filed, to those who may make or change it. */
    int ownerOf(Caller caller, DeliveryName name) {
        if (name.subscriber() == null) {
            caller.requireAdministrator("manage groups");
            return Outlet.NOBODY;
        }
        return access.require(caller, name.subscriber(), Right.MANAGE).id();
    }

    Outlet requireGroup(Caller caller, String name) {
        if (!(caller instanceof Caller.Group holder)) {
            caller.requireAdministrator("use a group without its token");
            return outlets.named(Outlet.NOBODY, name).orElseThrow(() -> missing(DeliveryName.ofGroup(name)));
        }
        Outlet own = outlets.withTokenHash(holder.tokenHash()).orElseThrow(Access::unknownToken);
        if (!own.name().equals(name)) {
            throw Kind.FORBIDDEN.because("this token opens only the routes of group '" + own.name() + "'");
        }
        return own;
    }

    /** Returns nothing if its subscriber has just been deleted. */
    Optional<Route> of(Outlet outlet) {
        Group group = outlet.group();
        if (group != null) {
            Source source = sources.get(
                    new SourceKey(outlet.id(), group.subscribers()),
                    key -> new GroupSource(log, accounts, matchWriter, "group/" + outlet.id(), key.selector()));
            return Optional.of(new OutletRoute(outletParts, outlet, DeliveryName.ofGroup(outlet.name()), source, null));
        }
        Delivery delivery = new Delivery(outlet.name());
        return accounts.withId(outlet.subscriberId())
                .map(owner -> new OutletRoute(
                        outletParts,
                        outlet,
                        new DeliveryName(owner.name(), outlet.name()),
                        source(
                                outlet.id(),
                                owner.id(),
                                owner.name(),
                                delivery,
                                label -> Objects.equals(label.delivery(), delivery.ownName())),
                        delivery.equals(Delivery.EMAIL) ? outletParts.digests().of(owner.id()) : null));
    }

    static Refusal missing(DeliveryName name) {
        return Kind.NOT_FOUND.because(
                name.subscriber() == null
                        ? "there is no group '" + name.id() + "'"
                        : "subscriber '%s' has no address for delivery by %s".formatted(name.subscriber(), name.id()));
    }

    private Route of(SinkTable.Row row) {
        SinkKey key = row.life().key();
        return new SinkRoute(
                sinkParts,
                row,
                source(
                        row.life().window(),
                        key.subscriber(),
                        row.sink().subscriber(),
                        Delivery.SOAP,
                        label -> label.id().equals(key.id())));
    }

    private Source source(long window, int subscriber, String name, Delivery delivery, Predicate<Label> own) {
        String identity = delivery.ownName() == null ? Integer.toString(subscriber) : subscriber + "/" + delivery.key();
        return sources.get(
                new SourceKey(window, ""),
                key -> new InboxSource(
                        log,
                        names,
                        identity,
                        name,
                        Keys.inbox(subscriber, Keys.code(delivery)),
                        own,
                        delivery.equals(Delivery.SOAP)
                                ? () -> false
                                : new SoleDelivery(accounts, names, subscriber, delivery)));
    }
}
