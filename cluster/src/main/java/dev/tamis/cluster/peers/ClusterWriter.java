package dev.tamis.cluster.peers;

import dev.tamis.broker.store.CheckedSource;
import dev.tamis.broker.store.Counter;
import dev.tamis.broker.store.Session;
import dev.tamis.broker.store.SqlState;
import dev.tamis.broker.store.Transaction;
import dev.tamis.broker.store.Writer;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;

/** Writes for one node of a cluster. The lock on the count of commits puts all nodes' transactions in one order. */
final class ClusterWriter extends Writer {
    private final Invalidations invalidations;
    private final ClusterLock lock;

    private String transaction = "";
    private long commit;
    private long noticeBefore;

    ClusterWriter(CheckedSource source, Invalidations invalidations, ClusterLock lock) {
        super(source);
        this.invalidations = invalidations;
        this.lock = lock;
    }

    @Override
    protected <T> Function<Transaction, T> admit(Function<Transaction, T> work) {
        return lock.fence(work);
    }

    @Override
    protected void start(Session session, boolean connected) throws SQLException {
        long known = lineage.seen();
        transaction = session.beginAmongPeers();
        lineage.check(session.sql(), known, session.get(Counter.COMMIT) - 1, session.get(Counter.LEAP));
        if (connected) {
            // The server may have lost commits that only other nodes know of.
            lineage.jumps().make(session);
        }
        commit = session.get(Counter.COMMIT);
        noticeBefore = session.get(Counter.NOTICE);
        invalidations.hold();
        invalidations.applyThrough(noticeBefore);
    }

    @Override
    protected Optional<Boolean> wasStored() {
        try {
            String status = Jdbi.create(source)
                    .withHandle(sql -> sql.select("SELECT pg_xact_status(CAST(? AS xid8))", transaction)
                            .mapTo(String.class)
                            .one());
            return status.equals("in progress")
                    ? Optional.empty()
                    : Optional.of(status.equals("committed") && survived());
        } catch (JdbiException e) {
            // A server that crashed may have forgotten even the id.
            if (SqlState.of(e).equals(SqlState.INVALID_VALUE)) {
                return Optional.of(false);
            }
            throw e;
        }
    }

    @Override
    protected void stored(Session session) {
        lineage.saw(commit);
        invalidations.skipOwn(noticeBefore, session.get(Counter.NOTICE));
    }

    @Override
    protected void end() {
        invalidations.release();
    }

    /** A server that crashed gives out the ids of lost transactions again, so its word alone proves nothing. */
    private boolean survived() {
        return Session.settledCommits(source, lineage) >= commit
                && !lineage.jumps().skipCommit(commit);
    }
}
