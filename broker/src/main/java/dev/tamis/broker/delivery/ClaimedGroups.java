package dev.tamis.broker.delivery;

import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.account.Tokens;
import dev.tamis.broker.window.ItemReader;
import dev.tamis.broker.window.Source;
import dev.tamis.broker.window.Windows;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The groups that have no address, as those who serve their workers need them. No method blocks. */
public final class ClaimedGroups {
    /** One of them, as it is set now. Its id is that of its window. */
    public record Claimed(long id, Source source, DeliverySettings settings, Duration lease) {}

    private final Routes routes;
    private final Outlets outlets;
    private final DeliveryScheduler scheduler;
    private final Windows windows;
    private final ItemReader reader;

    ClaimedGroups(Routes routes, Outlets outlets, DeliveryScheduler scheduler, Windows windows, ItemReader reader) {
        this.routes = routes;
        this.outlets = outlets;
        this.scheduler = scheduler;
        this.windows = windows;
        this.reader = reader;
    }

    public Windows windows() {
        return windows;
    }

    public ItemReader reader() {
        return reader;
    }

    /** Returns the group whose token this is, if it is one's. */
    public Optional<Caller> authenticate(String token) {
        String hash = Tokens.hash(token);
        return outlets.withTokenHash(hash).map(outlet -> new Caller.Group(outlet.name(), hash));
    }

    /** Returns the group, or throws. */
    public Claimed require(Caller caller, String name) {
        return claimed(routes.requireGroup(caller, name))
                .orElseThrow(() ->
                        Kind.CONFLICT.because("group '" + name + "' sends its jobs itself, so none can be claimed"));
    }

    public Optional<Claimed> withId(long id) {
        return outlets.withId(id).flatMap(this::claimed);
    }

    /** Returns those whose upkeep is this node's job. */
    public List<Claimed> own() {
        return outlets.of(Outlet.NOBODY).stream()
                .filter(outlet -> scheduler.owns(outlet.id()))
                .flatMap(outlet -> claimed(outlet).stream())
                .toList();
    }

    private Optional<Claimed> claimed(Outlet outlet) {
        Group group = outlet.group();
        return group == null || outlet.settings().target() != null
                ? Optional.empty()
                : routes.of(outlet)
                        .map(route -> new Claimed(
                                outlet.id(), route.source(), outlet.settings(), Duration.ofSeconds(group.lease())));
    }
}
