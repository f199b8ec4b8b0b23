package dev.tamis.broker.store;

import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** What the codes of the SQL standard, and PostgreSQL's own, say of a failure. */
public final class SqlState {
    static final String LOCK_NOT_AVAILABLE = "55P03";
    public static final String INVALID_VALUE = "22023";
    static final String CHARACTER_NOT_ALLOWED = "22021";

    private static final String CONNECTION_FAILED = "08000";

    /** SQLite has no states. These codes of its own tell of a file that cannot be used just now. */
    private static final List<Integer> SQLITE_OUTAGES = List.of(
            SQLiteErrorCode.SQLITE_BUSY.code,
            SQLiteErrorCode.SQLITE_IOERR.code,
            SQLiteErrorCode.SQLITE_FULL.code,
            SQLiteErrorCode.SQLITE_CANTOPEN.code);

    private SqlState() {}

    /** Returns the code, or an empty string. */
    public static String of(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLTransientConnectionException
                    || (cause instanceof SQLiteException sqlite && SQLITE_OUTAGES.contains(sqlite.getErrorCode()))) {
                return CONNECTION_FAILED;
            }
            if (cause instanceof SQLException known && known.getSQLState() != null) {
                return known.getSQLState();
            }
        }
        return "";
    }

    /** Tells whether the connection failed, or the server is stopping, starting, short of room or of time. */
    static boolean isOutage(String state) {
        return state.startsWith("08") || state.startsWith("53") || state.startsWith("57");
    }
}
