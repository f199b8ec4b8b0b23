package dev.tamis.broker.store;

import java.sql.SQLException;
import java.util.Optional;

/** Writes to a database that nobody else may change, so the count of commits tells all. */
final class SoleWriter extends Writer {
    private final DatabaseLock databaseLock;
    private long commits;

    SoleWriter(CheckedSource source, DatabaseLock databaseLock, long commits) {
        super(source);
        this.databaseLock = databaseLock;
        this.commits = commits;
    }

    @Override
    protected void start(Session session, boolean connected) throws SQLException {
        session.begin(commits);
    }

    @Override
    protected Optional<Boolean> wasStored() {
        long stored = Session.settledCommits(source, lineage);
        if (stored != commits && stored != commits + 1) {
            throw new Session.Diverged();
        }
        return Optional.of(stored > commits);
    }

    @Override
    protected void stored(Session session) {
        lineage.saw(++commits);
        databaseLock.committed(commits);
    }
}
