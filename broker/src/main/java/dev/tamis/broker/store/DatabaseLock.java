package dev.tamis.broker.store;

import java.util.function.Consumer;

/** One broker's sole right to a database. */
interface DatabaseLock extends AutoCloseable {
    /** For a database that is guarded otherwise, as a cluster's is. */
    DatabaseLock GIVEN = new DatabaseLock() {
        @Override
        public void watch(Consumer<Throwable> lost) {}

        @Override
        public void close() {}
    };

    /** From now on, reports if another broker has taken the database. */
    void watch(Consumer<Throwable> lost);

    /** Is told the count of commits, after each one is on disk. */
    default void committed(long commits) {}

    /** Waits for any checks that are still running, and throws if they found damage. */
    default void finishChecks() {}

    @Override
    void close();
}
