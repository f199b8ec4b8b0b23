package dev.tamis.broker.local;

import dev.tamis.broker.account.Access;
import dev.tamis.broker.log.Log;
import dev.tamis.broker.log.SegmentSize;
import dev.tamis.broker.registry.InProcessMatching;
import dev.tamis.broker.registry.Matching;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Dialect;
import java.util.Optional;
import java.util.function.Consumer;

/** All that differs between a lone broker and a node of a cluster. The defaults are those of {@link #LONE}. */
public interface Deployment {
    Deployment LONE = new Deployment() {};

    default Database openDatabase(Dialect dialect) {
        return Database.open(dialect);
    }

    default Log openLog(Database database, SegmentSize segments) {
        return new Log(database, segments);
    }

    default Matching openMatching(Matching.Parts parts) {
        return new InProcessMatching(parts);
    }

    /** Returns what replaces the hash of the administrator's token. */
    default Consumer<String> administratorToken(Database database, Access access) {
        return access::replaceAdministratorHash;
    }

    /** Is called last, and what it returns is closed first. */
    default Optional<Cluster> join(Foundation broker, NodeMatcher matcher) {
        return Optional.empty();
    }
}
