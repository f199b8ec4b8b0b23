package dev.tamis.broker.delivery;

import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.account.Accounts;
import dev.tamis.broker.delivery.MailCarrier.Link;
import dev.tamis.broker.delivery.Outlet.Stage;
import dev.tamis.broker.store.Peers;
import dev.tamis.toolkit.subscription.Delivery;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The links in emails, whose keys stand in for a token. */
public final class MailLinks {
    /** Whom a link is about. */
    public record Recipient(String subscriber, String address) {}

    private final Outlets outlets;
    private final Accounts accounts;
    private final Peers peers;

    MailLinks(Outlets outlets, Accounts accounts, Peers peers) {
        this.outlets = outlets;
        this.accounts = accounts;
        this.peers = peers;
    }

    /** Tells whom a link is about, and changes nothing. */
    public CompletableFuture<Recipient> inspect(Link link, String key) {
        return peers.catchUp()
                .thenApply(current ->
                        recipient(outlets.named(Outlet.subscriberIdIn(key), Delivery.EMAIL.key()), link, key));
    }

    /** Does what a link says. Doing so again changes nothing. */
    public CompletableFuture<Recipient> follow(Link link, String key) {
        Stage wanted = link == Link.CONFIRM ? Stage.ACTIVE : Stage.UNSUBSCRIBED;
        return inspect(link, key)
                .thenCompose(known -> outlets.decide(transaction -> {
                    Outlet stored = Outlets.stored(transaction, Outlet.subscriberIdIn(key), Delivery.EMAIL.key());
                    Recipient recipient = recipient(Optional.of(stored), link, key);
                    if (stored.stage() == Stage.UNSUBSCRIBED && wanted != Stage.UNSUBSCRIBED) {
                        throw Kind.CONFLICT.because(
                                "this address has unsubscribed since; the subscriber must ask it again");
                    }
                    outlets.save(transaction, stored, stored.at(wanted), 0);
                    return recipient;
                }));
    }

    private Recipient recipient(Optional<Outlet> found, Link link, String key) {
        return found.filter(outlet -> outlet.opens(link, key))
                .flatMap(outlet -> Optional.ofNullable(outlet.settings().address(Carrier.Kind.EMAIL))
                        .flatMap(address -> accounts.withId(outlet.subscriberId())
                                .map(owner -> new Recipient(owner.name(), address))))
                .orElseThrow(
                        () -> Kind.NOT_FOUND.because("this link is incomplete, or its address is no longer in use"));
    }
}
