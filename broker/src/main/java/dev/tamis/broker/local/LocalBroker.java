package dev.tamis.broker.local;

import dev.tamis.broker.Administration;
import dev.tamis.broker.Broker;
import dev.tamis.broker.Caller;
import dev.tamis.broker.Cluster;
import dev.tamis.broker.Contexts;
import dev.tamis.broker.Deliveries;
import dev.tamis.broker.Explanations;
import dev.tamis.broker.Feeds;
import dev.tamis.broker.History;
import dev.tamis.broker.Inboxes;
import dev.tamis.broker.Inlets;
import dev.tamis.broker.Links;
import dev.tamis.broker.Messages;
import dev.tamis.broker.Overview;
import dev.tamis.broker.Publishers;
import dev.tamis.broker.ReadKeys;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.Relays;
import dev.tamis.broker.Schemas;
import dev.tamis.broker.Sinks;
import dev.tamis.broker.StartFailure;
import dev.tamis.broker.Subscribers;
import dev.tamis.broker.Subscriptions;
import dev.tamis.broker.Tenancy;
import dev.tamis.broker.Tenants;
import dev.tamis.broker.account.Access;
import dev.tamis.broker.account.Accounts;
import dev.tamis.broker.account.KeyTable;
import dev.tamis.broker.account.LocalReadKeys;
import dev.tamis.broker.account.Registrations;
import dev.tamis.broker.account.SharedToken;
import dev.tamis.broker.context.LocalContexts;
import dev.tamis.broker.delivery.LocalDeliveries;
import dev.tamis.broker.explain.LocalExplanations;
import dev.tamis.broker.feed.LocalFeeds;
import dev.tamis.broker.history.LocalHistory;
import dev.tamis.broker.inbox.LocalInboxes;
import dev.tamis.broker.inlet.LocalInlets;
import dev.tamis.broker.link.LocalLinks;
import dev.tamis.broker.log.Log;
import dev.tamis.broker.log.Retention;
import dev.tamis.broker.log.SegmentSize;
import dev.tamis.broker.overview.LocalOverview;
import dev.tamis.broker.publish.Batches;
import dev.tamis.broker.publish.ByteRates;
import dev.tamis.broker.publish.Intake;
import dev.tamis.broker.publish.LocalMessages;
import dev.tamis.broker.publisher.LocalPublishers;
import dev.tamis.broker.publisher.PatternRules;
import dev.tamis.broker.publisher.PublisherTable;
import dev.tamis.broker.quota.Holdings;
import dev.tamis.broker.quota.LocalTenants;
import dev.tamis.broker.quota.MeteredMatcher;
import dev.tamis.broker.quota.Meters;
import dev.tamis.broker.registry.Drafts;
import dev.tamis.broker.registry.Failures;
import dev.tamis.broker.registry.LocalSinks;
import dev.tamis.broker.registry.LocalSubscribers;
import dev.tamis.broker.registry.LocalSubscriptions;
import dev.tamis.broker.registry.Registrar;
import dev.tamis.broker.registry.Resolver;
import dev.tamis.broker.registry.SubscriptionSearch;
import dev.tamis.broker.registry.SubscriptionTable;
import dev.tamis.broker.schema.CurrentSchema;
import dev.tamis.broker.schema.LocalSchemas;
import dev.tamis.broker.store.Committer;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Dialect;
import dev.tamis.broker.store.Ownership;
import dev.tamis.broker.store.Threads;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.schema.MessageCheck;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jdbi.v3.core.JdbiException;

/** A broker with one matcher and one database. Opening it loads every subscription, so it is ready when it returns. */
public final class LocalBroker implements Broker {
    /**
     * What a broker is opened with.
     *
     * @param registrations how many subscribers and publishers may be made without a token; 0 closes registration
     */
    public record Options(
            Dialect database,
            String administratorToken,
            Settings engine,
            SegmentSize segments,
            Retention retention,
            int registrations) {
        /** PostgreSQL stores a value of over 512 MiB but cannot send it back, and JSON may grow on its way to UTF-8. */
        private static final int LARGEST_MESSAGE = 256 << 20;

        public Options {
            if (engine.messages().messageBytes() > LARGEST_MESSAGE) {
                throw new StartFailure("a broker stores messages of at most 256 MiB; lower --max-message-size");
            }
        }

        public Options(Dialect database, String administratorToken, Settings engine) {
            this(database, administratorToken, engine, SegmentSize.DEFAULT, Retention.DEFAULT, 0);
        }

        public Options withRetention(Retention other) {
            return new Options(database, administratorToken, engine, segments, other, registrations);
        }

        public Options withRegistrations(int most) {
            return new Options(database, administratorToken, engine, segments, retention, most);
        }
    }

    /** How to close each part, the last opened first. */
    private final Deque<Runnable> closers;

    private final Database database;
    private final Threads threads;
    private final Access access;
    private final LocalAdministration administration;
    private final Registrations registrations;
    private final PublisherTable publisherTable;
    private final Publishers publishers;
    private final Schemas schemas;
    private final LocalMessages messages;
    private final LocalInlets inlets;
    private final Subscribers subscribers;
    private final Tenants tenants;
    private final LocalSubscriptions subscriptions;
    private final Sinks sinks;
    private final LocalContexts contexts;
    private final Inboxes inboxes;
    private final LocalDeliveries deliveries;
    private final Explanations explanations;
    private final NodeMatcher nodeMatcher;
    private final LocalHistory history;
    private final LocalReadKeys readKeys;
    private final LocalLinks links;
    private final LocalFeeds feeds;
    private final LocalOverview overview;
    private Optional<Cluster> cluster = Optional.empty();

    private LocalBroker(Options options, Foundation base, Deque<Runnable> closers) {
        this.closers = closers;
        database = base.database();
        threads = base.threads();
        Settings settings = base.settings();
        Clock clock = settings.clock();
        Tenancy tenancy = base.tenancy();
        CurrentSchema schema = base.schema();
        Engine<Long> engine = base.engine();
        Committer committer = database.committer();
        Log log = base.log();
        Accounts accounts = base.accounts();
        SubscriptionTable table = base.table();
        Registrar registrar = base.registrar();

        KeyTable keys = new KeyTable(database, clock);
        access = new Access(accounts, keys, options.administratorToken(), tenancy);
        Holdings holdings = new Holdings(database, engine, tenancy);
        Meters meters = new Meters(access, tenancy, clock);
        contexts = new LocalContexts(base.contexts(), access, meters, tenancy);
        closers.push(contexts::close);
        tenants = new LocalTenants(access, tenancy, holdings, meters, contexts::charactersOf, threads.reading(), clock);
        Failures failures = base.failures();

        registrations = new Registrations(database, options.registrations());
        publisherTable = new PublisherTable(database);
        PatternRules patterns = new PatternRules(settings);
        publishers = new LocalPublishers(publisherTable, patterns, schema, registrations, registrar, committer);
        Resolver resolver = new Resolver(engine, registrar, accounts, table);
        schemas = new LocalSchemas(schema, access, registrar, resolver, publisherTable, patterns, threads.reading());
        MeteredMatcher matcher = new MeteredMatcher(accounts, holdings, meters, base.suspensions());
        Intake intake = intake(base, matcher, publisherTable, patterns);
        messages = new LocalMessages(intake, log, base.receipts(), committer, threads, clock);
        nodeMatcher = new NodeMatcher(engine, matcher);
        administration =
                new LocalAdministration(() -> nodeMatcher.engine().figures(), base, new SharedToken(database, access));
        closers.push(administration::close);
        inboxes = new LocalInboxes(access, log, table, database, threads.reading());
        deliveries = new LocalDeliveries(
                access, accounts, log, inboxes, database, threads.reading(), options.retention(), clock);
        closers.push(deliveries::close);
        subscribers = new LocalSubscribers(
                registrar, accounts, access, table, deliveries.addressBook(), registrations, base.contexts()::forget);
        Drafts drafts = new Drafts(engine, deliveries.addressBook(), base.memory());
        subscriptions = new LocalSubscriptions(
                registrar, accounts, access, table, drafts, failures, holdings, meters, threads, clock);
        sinks = new LocalSinks(subscriptions, table, access, deliveries.sinkPost(), threads.reading(), clock);
        explanations = new LocalExplanations(
                access, subscriptions, base.contexts(), log, threads.explaining(), meters, holdings, settings);
        history = openHistory(base, meters, holdings);
        readKeys = new LocalReadKeys(keys, access, clock);
        closers.push(readKeys::close);
        links = base.openLinks(intake, messages.publishing(), options.retention(), closers);
        inlets = new LocalInlets(database, messages, log, threads.reading(), clock);
        feeds = new LocalFeeds(database, messages, threads.reading(), clock);
        closers.push(feeds::close);
        overview = openOverview(schema, base);
    }

    private LocalHistory openHistory(Foundation base, Meters meters, Holdings holdings) {
        var parts = new LocalHistory.Parts(
                base.log(),
                database,
                base.accounts(),
                access,
                base.table(),
                holdings,
                base.contexts(),
                messages.publishing(),
                base.failures()::report,
                base.settings());
        LocalHistory opened = new LocalHistory(parts, meters, subscriptions, contexts, threads.reading());
        closers.push(opened::close);
        return opened;
    }

    private LocalOverview openOverview(CurrentSchema schema, Foundation base) {
        var search = new SubscriptionSearch(database, base.table(), base.failures());
        var parts = new LocalOverview.Parts(
                schema,
                nodeMatcher::engine,
                base.log(),
                messages.pulse(),
                access,
                base.accounts(),
                publisherTable,
                search,
                deliveries);
        LocalOverview opened = new LocalOverview(parts, base.settings().clock());
        closers.push(opened::close);
        return opened;
    }

    /** Throws {@link dev.tamis.broker.StartFailure} for what an operator can mend. */
    public static LocalBroker open(Options options) {
        return open(options, Tenancy.DEFAULT);
    }

    public static LocalBroker open(Options options, Tenancy tenancy) {
        return open(options, tenancy, Database.open(options.database()), (base, matcher) -> Optional.empty());
    }

    /** Opens one node of a cluster, which is started last and closed first. */
    public static LocalBroker join(
            Options options,
            Tenancy tenancy,
            Ownership ownership,
            BiFunction<Foundation, NodeMatcher, Cluster> cluster) {
        return open(options, tenancy, Database.join(options.database(), ownership), cluster.andThen(Optional::of));
    }

    private static LocalBroker open(
            Options options,
            Tenancy tenancy,
            Database database,
            BiFunction<Foundation, NodeMatcher, Optional<Cluster>> cluster) {
        Deque<Runnable> closers = new ArrayDeque<>();
        try {
            Foundation base = Foundation.open(
                    database, options.engine(), options.segments(), options.retention(), tenancy, closers);
            LocalBroker broker = new LocalBroker(options, base, closers);
            database.startMirrors();
            base.unloaded().settleAfterStart();
            broker.cluster = cluster.apply(base, broker.nodeMatcher);
            broker.cluster.ifPresent(joined -> closers.push(joined::close));
            return broker;
        } catch (RuntimeException e) {
            closers.forEach(Runnable::run);
            throw e instanceof JdbiException || e instanceof Refusal
                    ? new StartFailure("cannot read the database: " + e.getMessage(), e)
                    : e;
        }
    }

    @Override
    public CompletableFuture<Caller> authenticate(String token) {
        return database.peers()
                .catchUp()
                .thenApply(current -> publisherTable.authenticate(token).orElseGet(() -> access.authenticate(token)));
    }

    @Override
    public CompletableFuture<Caller> newcomer() {
        return database.peers().catchUp().thenApply(current -> registrations.newcomer());
    }

    @Override
    public Schemas schemas() {
        return schemas;
    }

    @Override
    public Publishers publishers() {
        return publishers;
    }

    @Override
    public Messages messages() {
        return messages;
    }

    @Override
    public Subscribers subscribers() {
        return subscribers;
    }

    @Override
    public Tenants tenants() {
        return tenants;
    }

    @Override
    public Subscriptions subscriptions() {
        return subscriptions;
    }

    @Override
    public Contexts contexts() {
        return contexts;
    }

    @Override
    public Inboxes inboxes() {
        return inboxes;
    }

    @Override
    public Deliveries deliveries() {
        return deliveries;
    }

    @Override
    public Overview overview() {
        return overview;
    }

    @Override
    public Sinks sinks() {
        return sinks;
    }

    @Override
    public History history() {
        return history;
    }

    @Override
    public Links links() {
        return links;
    }

    @Override
    public Relays relays() {
        return links.relays(access, inboxes);
    }

    @Override
    public Feeds feeds() {
        return feeds;
    }

    @Override
    public ReadKeys readKeys() {
        return readKeys;
    }

    @Override
    public Explanations explanations() {
        return explanations;
    }

    @Override
    public Administration administration() {
        return administration;
    }

    @Override
    public Inlets inlets() {
        return inlets;
    }

    @Override
    public Optional<Cluster> cluster() {
        return cluster;
    }

    @Override
    public CompletableFuture<Void> ready() {
        return administration.ready();
    }

    @Override
    public CompletableFuture<Throwable> halted() {
        return database.committer().halted();
    }

    @Override
    public synchronized void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }

    private static Intake intake(
            Foundation base, MeteredMatcher matcher, PublisherTable publishers, PatternRules patterns) {
        ReadLimits limits = base.settings().messages();
        Batches batches = new Batches(
                message -> matcher.match(base.engine(), message),
                limits,
                base.failures()::report,
                base.expirations()::expired);
        ByteRates rates =
                new ByteRates(base.tenancy().publisherRate(), base.settings().clock());
        return new Intake(batches, publishers, patterns, base.schema(), new MessageCheck(limits), rates);
    }
}
