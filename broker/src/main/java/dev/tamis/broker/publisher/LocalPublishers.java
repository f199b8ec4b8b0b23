package dev.tamis.broker.publisher;

import dev.tamis.broker.Caller;
import dev.tamis.broker.Publishers;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.account.Registrations;
import dev.tamis.broker.account.Tokens;
import dev.tamis.broker.registry.Registrar;
import dev.tamis.broker.store.Committer;
import dev.tamis.engine.schema.Schema;
import dev.tamis.engine.subscription.Names;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Changes publishers and patterns in the registrar's turn, so that none crosses a change of the schema. */
public final class LocalPublishers implements Publishers {
    private static final int MOST_PATTERNS = 1_000;
    private static final int PATTERN_CHARACTERS = 256 << 10;

    private final PublisherTable table;
    private final PatternRules rules;
    private final Supplier<Schema> schema;
    private final Registrations registrations;
    private final Registrar registrar;
    private final Committer committer;

    public LocalPublishers(
            PublisherTable table,
            PatternRules rules,
            Supplier<Schema> schema,
            Registrations registrations,
            Registrar registrar,
            Committer committer) {
        this.table = table;
        this.rules = rules;
        this.schema = schema;
        this.registrations = registrations;
        this.registrar = registrar;
        this.committer = committer;
    }

    @Override
    public CompletableFuture<Saved> put(Caller caller, String name, UnaryOperator<Profile> change) {
        return registrar.supply(() -> {
            Optional<Publisher> known = table.named(name);
            if (caller instanceof Caller.Newcomer) {
                registrations.admit(name, known.isPresent());
            } else {
                caller.requireAdministrator("make or change a publisher");
            }
            Profile profile = change.apply(known.map(Publisher::profile).orElse(Profile.DEFAULT));
            if (!profile.equals(Profile.DEFAULT)) {
                caller.requireAdministrator("fix a publisher's headers or rate, or mark it as managed");
            }
            if (known.isEmpty()) {
                return new Saved(profile, create(caller, name, profile));
            }
            committer.commit(transaction -> table.save(transaction, known.get().withProfile(profile)));
            return new Saved(profile, null);
        });
    }

    @Override
    public CompletableFuture<Profile> get(Caller caller, String name) {
        return atOnce(() -> require(caller, name).profile());
    }

    @Override
    public CompletableFuture<Void> delete(Caller caller, String name) {
        return registrar.run(() -> {
            caller.requireAdministrator("delete a publisher");
            Publisher publisher = require(caller, name);
            committer.commit(transaction -> table.delete(transaction, publisher));
        });
    }

    @Override
    public CompletableFuture<String> issueToken(Caller caller, String name) {
        return atOnce(() -> requireUnmanaged(caller, name))
                .thenCompose(publisher -> table.replaceToken(caller, publisher));
    }

    @Override
    public CompletableFuture<SavedPattern> putPattern(Caller caller, String name, String id, byte[] json) {
        return registrar.supply(() -> {
            Publisher publisher = requireUnmanaged(caller, name);
            String fault = Names.faultOfId(id);
            if (fault != null) {
                throw Kind.MALFORMED.because(fault);
            }
            PublicationPattern pattern = PublicationPattern.read(id, json);
            rules.check(pattern, schema.get());
            if (caller instanceof Caller.Publisher) {
                requireRoom(publisher.withPatterns(all -> all.put(id, pattern)));
            }
            committer.commit(transaction -> table.savePattern(transaction, publisher, pattern));
            return new SavedPattern(pattern.json(), !publisher.patterns().containsKey(id));
        });
    }

    @Override
    public CompletableFuture<String> getPattern(Caller caller, String name, String id) {
        return atOnce(() -> require(caller, name).pattern(id).json());
    }

    @Override
    public CompletableFuture<List<String>> listPatterns(Caller caller, String name) {
        return atOnce(() -> require(caller, name).patterns().values().stream()
                .map(PublicationPattern::json)
                .toList());
    }

    @Override
    public CompletableFuture<Void> deletePattern(Caller caller, String name, String id) {
        return registrar.run(() -> {
            Publisher publisher = requireUnmanaged(caller, name);
            PublicationPattern pattern = publisher.pattern(id);
            committer.commit(transaction -> table.deletePattern(transaction, publisher, pattern.id()));
        });
    }

    /** Returns the token. */
    private String create(Caller caller, String name, Profile profile) {
        String fault = Names.faultOfPublisher(name);
        if (fault != null) {
            throw Kind.MALFORMED.because(fault);
        }
        String token = Tokens.generate();
        Publisher publisher = table.create(name, Tokens.hash(token), profile);
        committer.commit(transaction -> {
            table.save(transaction, publisher);
            registrations.record(transaction, caller, Registrations.Role.PUBLISHERS, publisher.id());
        });
        return token;
    }

    private Publisher require(Caller caller, String name) {
        if (caller instanceof Caller.Publisher holder) {
            Publisher own = table.of(holder);
            if (!own.name().equals(name)) {
                throw Kind.FORBIDDEN.because("this token opens only the routes of publisher '" + own.name() + "'");
            }
            return own;
        }
        caller.requireAdministrator("act for a publisher");
        return table.named(name).orElseThrow(() -> PublisherTable.missing(name));
    }

    private Publisher requireUnmanaged(Caller caller, String name) {
        Publisher publisher = require(caller, name);
        if (publisher.profile().managed()) {
            caller.requireAdministrator("change the patterns or token of a managed publisher");
        }
        return publisher;
    }

    private static void requireRoom(Publisher publisher) {
        Collection<PublicationPattern> patterns = publisher.patterns().values();
        if (patterns.size() > MOST_PATTERNS
                || patterns.stream()
                                .mapToLong(pattern -> pattern.json().length())
                                .sum()
                        > PATTERN_CHARACTERS) {
            throw Kind.TOO_LARGE.because("a publisher may make at most %d patterns, of %d characters in all"
                    .formatted(MOST_PATTERNS, PATTERN_CHARACTERS));
        }
    }

    private static <T> CompletableFuture<T> atOnce(Supplier<T> reading) {
        return CompletableFuture.supplyAsync(reading, Runnable::run);
    }
}
