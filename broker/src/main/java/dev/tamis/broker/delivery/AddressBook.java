package dev.tamis.broker.delivery;

import dev.tamis.broker.Caller;
import dev.tamis.broker.account.Account;
import dev.tamis.broker.account.Accounts;
import dev.tamis.broker.delivery.Outlet.Stage;
import dev.tamis.broker.store.Counter;
import dev.tamis.broker.store.Transaction;
import dev.tamis.toolkit.subscription.Delivery;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The addresses of subscribers, as the registry reads and changes them. */
public final class AddressBook {
    /**
     * A change that is still to be written, along with its subscriber.
     *
     * @param webhookSecret there if the subscriber had no webhook before
     */
    public record Change(Addresses addresses, @Nullable String webhookSecret, Consumer<Transaction> write) {}

    private final Accounts accounts;
    private final Outlets outlets;
    private final Cursors cursors;
    private final ConfirmationLimits limits;
    private final DigestDeadlines deadlines;
    private final Carriers carriers;
    private final DeliveryScheduler dispatcher;

    AddressBook(
            Accounts accounts,
            Outlets outlets,
            Cursors cursors,
            ConfirmationLimits limits,
            DigestDeadlines deadlines,
            Carriers carriers,
            DeliveryScheduler dispatcher) {
        this.accounts = accounts;
        this.outlets = outlets;
        this.cursors = cursors;
        this.limits = limits;
        this.deadlines = deadlines;
        this.carriers = carriers;
        this.dispatcher = dispatcher;
    }

    /** Returns whether notifications in this mode have somewhere to go. */
    public boolean reaches(String subscriber, Delivery mode) {
        return mode == Delivery.INBOX
                || accounts.named(subscriber)
                        .flatMap(account -> outlets.of(account.id(), mode))
                        .isPresent();
    }

    /** Checks a change, and where a new webhook leads. That may wait for a name server, so it comes before the change. */
    public CompletableFuture<Void> vet(Optional<Account> known, UnaryOperator<Addresses> change) {
        Addresses before =
                known.map(account -> outlets.addressesOf(account.id())).orElse(Addresses.NONE);
        String webhook = change.apply(before).webhook();
        return carriers.webhooks()
                .filter(carrier -> webhook != null && !webhook.equals(before.webhook()))
                .map(carrier -> carrier.vet("'webhook'", Objects.requireNonNull(webhook)))
                .orElseGet(() -> CompletableFuture.completedFuture(null));
    }

    /** Works out a change. An address that stays the same keeps its stage, so repeating a request resubscribes nobody. */
    public Change change(Caller caller, Account account, UnaryOperator<Addresses> change) {
        Addresses before = outlets.addressesOf(account.id());
        Addresses after = change.apply(before);
        Consumer<Transaction> write = transaction -> {};
        String newSecret = null;
        if (!Objects.equals(before.webhook(), after.webhook()) || before.webhookFormat() != after.webhookFormat()) {
            String secret = outlets.of(account.id(), Delivery.WEBHOOK)
                    .map(Outlet::secret)
                    .orElseGet(Outlet::newSecret);
            newSecret = before.webhook() == null ? secret : null;
            write = write.andThen(
                    setting(account, Delivery.WEBHOOK, after.webhook(), secret, after.webhookFormat(), Stage.ACTIVE));
        }
        if (!Objects.equals(before.email(), after.email())) {
            boolean vouched = caller instanceof Caller.Administrator;
            if (!vouched && after.email() != null) {
                limits.admit(account.id(), after.email());
            }
            Stage stage = vouched ? Stage.ACTIVE : Stage.TO_ASK;
            write = write.andThen(setting(
                    account, Delivery.EMAIL, after.email(), Outlet.newSecret(), WebhookFormat.NOTIFICATION, stage));
        }
        if (!Objects.equals(before.digest(), after.digest())) {
            Optional.ofNullable(after.digest()).ifPresent(deadlines::requireWithinRetention);
            write = write.andThen(transaction -> {
                outlets.save(transaction, account.id(), after.digest());
                transaction.afterCommit(() -> dispatcher.recall(account.id(), Delivery.EMAIL));
            });
        }
        return new Change(after, newSecret, write);
    }

    /** Removes the addresses of a subscriber that is being deleted. */
    public void erase(Transaction transaction, Account account) {
        for (Delivery mode : List.of(Delivery.WEBHOOK, Delivery.EMAIL)) {
            outlets.save(transaction, account.id(), mode, null);
            transaction.afterCommit(() -> dispatcher.recall(account.id(), mode));
        }
        outlets.save(transaction, account.id(), null);
    }

    private Consumer<Transaction> setting(
            Account account,
            Delivery mode,
            @Nullable String address,
            String secret,
            WebhookFormat format,
            Stage stage) {
        return transaction -> {
            outlets.of(account.id(), mode)
                    .filter(earlier -> earlier.stage() == Stage.UNSUBSCRIBED)
                    .ifPresent(declined -> cursors.skip(transaction, declined, transaction.get(Counter.ENTRY)));
            Outlet outlet = address == null
                    ? null
                    : new Outlet(account.id(), account.name(), mode, address, secret, format, stage);
            outlets.save(transaction, account.id(), mode, outlet);
            if (outlet != null) {
                cursors.open(transaction, outlet, transaction.get(Counter.ENTRY));
            }
            transaction.afterCommit(() -> dispatcher.recall(account.id(), mode));
        };
    }
}
