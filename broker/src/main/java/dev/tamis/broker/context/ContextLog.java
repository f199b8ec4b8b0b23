package dev.tamis.broker.context;

import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Transaction;
import dev.tamis.engine.variables.Context;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Makes updates durable ahead of their subscribers' rows. A batch of scattered updates would rewrite a page of that
 * table for each; here it is appended, and in one transaction, so a crash keeps all of it or none.
 */
public final class ContextLog {
    private static final int ROW_CHARACTERS = 256 << 10;

    private ContextLog() {}

    /** Passes on the last context of each subscriber that a crash left in the log, and empties that. */
    public static void recover(Database database, BiConsumer<Transaction, Map<Integer, String>> save) {
        Map<Integer, String> contexts = new HashMap<>();
        database.scan(sql -> sql.select("SELECT contexts FROM context_log ORDER BY number")
                .setFetchSize(1)
                .mapTo(String.class)
                .forEach(row -> row.lines()
                        .map(line -> line.split(" ", 2))
                        .forEach(parts -> contexts.put(Integer.valueOf(parts[0]), parts[1]))));
        if (!contexts.isEmpty()) {
            database.committer().commit(transaction -> {
                // Of a cluster's nodes that start together, only the first finds any.
                if (transaction.sql().execute("DELETE FROM context_log") > 0) {
                    save.accept(transaction, contexts);
                }
            });
        }
    }

    /** Numbers must rise in the order of the updates. */
    static void append(Transaction transaction, long number, Map<Integer, Context> contexts) {
        StringBuilder row = new StringBuilder();
        contexts.forEach((subscriber, context) -> {
            if (row.length() >= ROW_CHARACTERS) {
                insert(transaction, number, row);
                transaction.flush();
                row.setLength(0);
            }
            row.append(subscriber).append(' ').append(context.json()).append('\n');
        });
        insert(transaction, number, row);
    }

    static void dropThrough(Transaction transaction, long number) {
        transaction.sql().execute("DELETE FROM context_log WHERE number <= ?", number);
    }

    private static void insert(Transaction transaction, long number, StringBuilder row) {
        transaction.defer("INSERT INTO context_log (number, contexts) VALUES (?, ?)", number, row.toString());
    }
}
