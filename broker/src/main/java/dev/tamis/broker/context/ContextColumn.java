package dev.tamis.broker.context;

import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Peers;
import dev.tamis.broker.store.Transaction;
import dev.tamis.engine.variables.Context;
import dev.tamis.engine.variables.ContextJson;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** A context is stored in its subscriber's row, so it ends with the subscriber, and a late write cannot bring it back. */
public final class ContextColumn {
    private ContextColumn() {}

    static Map<Integer, Context> readAll(Database database) {
        Map<Integer, Context> all = new HashMap<>();
        database.scan(sql -> sql.select("SELECT id, context FROM subscribers WHERE context <> '{}'")
                .map((row, statement) -> Map.entry(row.getInt(1), row.getString(2)))
                .forEach(row -> all.put(row.getKey(), Context.EMPTY.patched(ContextJson.parse(row.getValue())))));
        return all;
    }

    /** Returns the contexts of those of the subscribers that exist. It needs PostgreSQL. */
    public static Map<Integer, Context> read(Handle sql, List<Integer> subscribers) {
        Map<Integer, Context> found = new HashMap<>();
        sql.select("SELECT id, context FROM subscribers WHERE id = ANY(CAST(? AS BIGINT[]))", Peers.array(subscribers))
                .map((row, statement) -> Map.entry(row.getInt(1), row.getString(2)))
                .forEach(row -> found.put(row.getKey(), Context.EMPTY.patched(ContextJson.parse(row.getValue()))));
        return found;
    }

    public static void write(Transaction transaction, int subscriber, String json) {
        transaction.defer("UPDATE subscribers SET context = ? WHERE id = ?", json, subscriber);
    }
}
