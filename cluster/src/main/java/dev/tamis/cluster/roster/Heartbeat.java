package dev.tamis.cluster.roster;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.StartFailure;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.PeriodicTask;
import java.time.Duration;
import java.util.BitSet;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Renews this node's row and its lease. It also ends the transactions of nodes that have gone silent: Kafka takes away
 * a paused node's buckets, but PostgreSQL would let it keep its locks, and all writes would wait for it.
 */
public final class Heartbeat implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Heartbeat.class);
    private static final Duration PAUSE = Duration.ofMillis(500);

    /** How PostgreSQL knows a node's connections: by this, and then its id. */
    public static final String APPLICATION = "tamis ";

    /** What a node's matcher holds, and has done since it started. */
    public record Load(long subscriptions, long messages, long matches) {}

    private final Database database;
    private final Roster roster;
    private final Lease lease;
    private final Duration timeout;
    private final String settings;
    private final Supplier<Load> load;
    private final PeriodicTask beating;
    private volatile @Nullable String url;

    /** Refuses to join nodes whose {@code settings} differ. */
    public Heartbeat(
            Database database, Roster roster, Lease lease, Duration timeout, String settings, Supplier<Load> load) {
        this.database = database;
        this.roster = roster;
        this.lease = lease;
        this.timeout = timeout;
        this.settings = settings;
        this.load = load;
        database.writeApart(this::enrol);
        beating = new PeriodicTask("heartbeat", PAUSE, this::beat);
    }

    /** Returns how long a node may go on with its jobs after it last heard that they are its own. */
    public static Duration leaseFor(Duration sessionTimeout) {
        return sessionTimeout.dividedBy(2);
    }

    public void advertise(String reachableAt) {
        url = reachableAt;
        beating.wake();
    }

    public void beatNow() {
        beating.wake();
    }

    @Override
    public void close() {
        beating.close();
        lease.end();
        try {
            database.writeApart(sql -> sql.execute("UPDATE nodes SET departed = TRUE WHERE id = ?", roster.node()));
        } catch (Refusal | JdbiException e) {
            LOG.warn(
                    "The other nodes will take this one for silent, since it could not say that it leaves: {}",
                    e.getMessage());
        }
    }

    private int enrol(Handle sql) {
        evict(sql);
        sql.execute("SELECT FROM cluster FOR UPDATE");
        sql.select("SELECT settings FROM nodes WHERE NOT departed AND silent_from > now() AND settings <> ?", settings)
                .mapTo(String.class)
                .findFirst()
                .ifPresent(theirs -> {
                    throw new StartFailure(
                            "all nodes must have the same limits and --require-scope; to change them, stop every node first."
                                    + "\n  this node: " + settings + "\n  the others: " + theirs);
                });
        return save(sql);
    }

    private boolean beat() {
        long asked = System.nanoTime();
        try {
            BitSet usable = database.writeApart(sql -> {
                save(sql);
                evict(sql);
                sql.execute("""
                        DELETE FROM nodes WHERE id IN
                        (SELECT id FROM nodes WHERE silent_from < now() - INTERVAL '5 minutes' FOR UPDATE SKIP LOCKED)""");
                lease.countNodes(sql.select("SELECT count(*) FROM nodes WHERE NOT departed AND silent_from > now()")
                        .mapTo(int.class)
                        .one());
                BitSet own = new BitSet();
                sql.select("SELECT bucket FROM buckets WHERE owner = ? AND usable_at <= now()", roster.node())
                        .mapTo(int.class)
                        .forEach(own::set);
                return own;
            });
            lease.renew(usable, roster.bucketCount(), asked + leaseFor(timeout).toNanos());
        } catch (Refusal | JdbiException e) {
            LOG.debug("A heartbeat failed", e);
            lease.endIfOver();
        }
        return false;
    }

    private int save(Handle sql) {
        Load now = load.get();
        return sql.execute(
                """
                INSERT INTO nodes (id, url, settings, silent_from, subscriptions, messages, matches)
                VALUES (?, ?, ?, now() + make_interval(secs => ?), ?, ?, ?)
                ON CONFLICT (id) DO UPDATE SET url = excluded.url, silent_from = excluded.silent_from,
                    subscriptions = excluded.subscriptions, messages = excluded.messages, matches = excluded.matches""",
                roster.node(),
                url,
                settings,
                timeout.toMillis() / 1e3,
                now.subscriptions(),
                now.messages(),
                now.matches());
    }

    /**
     * Spares a transaction that has only just begun, since that may be the heartbeat of a node that is back. Spares other
     * databases too: to a restored copy, all nodes of the original seem silent.
     */
    private void evict(Handle sql) {
        sql.select("""
                        SELECT id, pg_terminate_backend(pid) FROM nodes JOIN pg_stat_activity ON application_name = ? || id
                        WHERE datname = current_database() AND silent_from < now()
                        AND xact_start < now() - INTERVAL '1 second'""", APPLICATION)
                .mapTo(String.class)
                .forEach(node -> LOG.warn("Ended a transaction of node {}, which has gone silent", node));
    }
}
