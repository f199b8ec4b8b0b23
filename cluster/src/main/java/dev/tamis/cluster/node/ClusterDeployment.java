package dev.tamis.cluster.node;

import dev.tamis.broker.account.Access;
import dev.tamis.broker.local.Deployment;
import dev.tamis.broker.log.Log;
import dev.tamis.broker.log.SegmentSize;
import dev.tamis.broker.registry.Matching;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Dialect;
import dev.tamis.cluster.journal.JournaledMatching;
import dev.tamis.cluster.peers.ClusterPeers;
import dev.tamis.cluster.peers.SharedToken;
import dev.tamis.cluster.roster.Lease;
import java.util.function.Consumer;

/** Makes a broker one of several that share a database, and leaves its matching to whoever follows the journal. */
public class ClusterDeployment implements Deployment {
    private final Lease lease;

    public ClusterDeployment(Lease lease) {
        this.lease = lease;
    }

    @Override
    public Database openDatabase(Dialect dialect) {
        return ClusterPeers.join(dialect, lease);
    }

    @Override
    public Log openLog(Database database, SegmentSize segments) {
        return new Log(database, segments, /* settlesLater= */ true);
    }

    @Override
    public Matching openMatching(Matching.Parts parts) {
        return new JournaledMatching(parts, lease::nodes);
    }

    @Override
    public Consumer<String> administratorToken(Database database, Access access) {
        return new SharedToken(database, access)::replace;
    }
}
