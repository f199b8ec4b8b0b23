package dev.tamis.cluster.peers;

import dev.tamis.broker.account.Access;
import dev.tamis.broker.store.Database;

/** Keeps the administrator's token the same on all nodes of a cluster. The first node's is taken. */
public final class SharedToken {
    private static final String MIRROR = "administrator";

    private final Database database;
    private final Access access;

    public SharedToken(Database database, Access access) {
        this.database = database;
        this.access = access;
        database.writeApart(sql -> sql.execute(
                "INSERT INTO administrator (token_hash) VALUES (?) ON CONFLICT DO NOTHING",
                access.administratorHash()));
        reread();
        database.peers().mirror(MIRROR, only -> reread());
    }

    public void replace(String hash) {
        database.committer().commit(transaction -> {
            transaction.defer("UPDATE administrator SET token_hash = ?", hash);
            transaction.announce(MIRROR, "");
            transaction.afterCommit(() -> access.replaceAdministratorHash(hash));
        });
    }

    private void reread() {
        access.replaceAdministratorHash(database.read(sql -> sql.select("SELECT token_hash FROM administrator")
                .mapTo(String.class)
                .one()));
    }
}
