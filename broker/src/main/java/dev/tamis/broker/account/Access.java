package dev.tamis.broker.account;

import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides who a token belongs to, and what it may do to a subscriber. Refusals do not tell a stranger who exists. */
public final class Access {
    /** What is to be done with a subscriber. */
    public enum Right {
        /** Read its notifications. */
        READ,
        /** Read and acknowledge its notifications. */
        RECEIVE,
        /** See and change its profile, token and subscriptions. */
        MANAGE
    }

    private final Accounts accounts;
    private volatile String administratorHash;
    private final KeyTable keys;
    private final Tenancy tenancy;

    public Access(Accounts accounts, KeyTable keys, String administratorToken, Tenancy tenancy) {
        this.tenancy = tenancy;
        this.accounts = accounts;
        this.keys = keys;
        this.administratorHash = Tokens.hash(administratorToken);
    }

    public String administratorHash() {
        return administratorHash;
    }

    public void replaceAdministratorHash(String hash) {
        if (!hash.equals(administratorHash)) {
            administratorHash = hash;
            revocations().replaceAdministrator();
        }
    }

    public Revocations revocations() {
        return accounts.revocations();
    }

    /** Returns the subscriber of a key, unless the key has expired, or outlived its subscriber or the token that made it. */
    Optional<Account> ownerOf(KeyTable.Row key) {
        return accounts.withId(key.subscriber())
                .filter(owner -> !keys.hasExpired(key) && key.maker().isAmong(owner.tokenHash(), administratorHash));
    }

    /** Compares hashes, so the time that it takes says nothing of a token. */
    public Caller authenticate(String token) {
        String hash = Tokens.hash(token);
        if (hash.equals(administratorHash)) {
            return Caller.Administrator.ADMINISTRATOR;
        }
        return new Caller.Subscriber(
                accounts.withTokenHash(hash).orElseThrow(Access::unknownToken).name(), hash);
    }

    Caller authenticateKey(String secret) {
        Caller.KeyHolder holder = new Caller.KeyHolder(Tokens.hash(secret));
        ownerOf(holder);
        return holder;
    }

    /** Returns the subscriber, or throws. */
    public Account require(Caller caller, String subscriber, Right right) {
        return find(caller, subscriber, right).orElseThrow(() -> missing(subscriber));
    }

    /** Throws if the caller lacks the right. Only for the administrator can the subscriber be missing. */
    public Optional<Account> find(Caller caller, String subscriber, Right right) {
        if (caller instanceof Caller.KeyHolder key) {
            Account owner = ownerOf(key);
            if (right != Right.READ || !owner.name().equals(subscriber)) {
                throw Kind.FORBIDDEN.because(
                        "this key only reads the notifications of subscriber '" + owner.name() + "'");
            }
            return Optional.of(owner);
        }
        if (!(caller instanceof Caller.Subscriber holder)) {
            caller.requireAdministrator("act for a subscriber");
            return accounts.named(subscriber);
        }
        Account own = accounts.withTokenHash(holder.tokenHash()).orElseThrow(Access::unknownToken);
        if (!own.name().equals(subscriber)) {
            throw Kind.FORBIDDEN.because("this token opens only the routes of subscriber '" + own.name() + "'");
        }
        if (right == Right.MANAGE && own.profile().managed()) {
            throw Kind.FORBIDDEN.because("a managed subscriber can only read and acknowledge its notifications");
        }
        return Optional.of(own);
    }

    /** Returns the subscriber whose token or key the caller holds, if it is such a caller. */
    public Optional<Account> holderOf(Caller caller) {
        if (caller instanceof Caller.KeyHolder key) {
            return Optional.of(ownerOf(key));
        }
        return caller instanceof Caller.Subscriber holder
                ? accounts.withTokenHash(holder.tokenHash())
                : Optional.empty();
    }

    /** Returns the subscriber for whom a condition is tried. Only the administrator may do the deed for none. */
    public Optional<Account> actingFor(Caller caller, @Nullable String subscriber, String deed) {
        if (subscriber == null) {
            caller.requireAdministrator(deed + " for no subscriber");
            return Optional.empty();
        }
        return Optional.of(require(caller, subscriber, Right.MANAGE));
    }

    /** Returns the filter outside which no message exists for the subscriber, or null if there is none. */
    public @Nullable String scopeOf(Account account) {
        return tenancy.scopeOf(account.profile());
    }

    private Account ownerOf(Caller.KeyHolder holder) {
        return keys.find(holder.keyHash())
                .flatMap(this::ownerOf)
                .orElseThrow(() -> Kind.UNAUTHENTICATED.because(
                        "the key is unknown; it may have expired, been revoked, or ended with its token"));
    }

    static Refusal missing(String subscriber) {
        return Kind.NOT_FOUND.because("there is no subscriber '" + subscriber + "'");
    }

    public static Refusal unknownToken() {
        return Kind.UNAUTHENTICATED.because("the token is unknown; it may have been replaced");
    }
}
