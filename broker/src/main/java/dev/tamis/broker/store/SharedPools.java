package dev.tamis.broker.store;

import java.util.List;

/** The {@linkplain Pools pools} that several features share. */
public record SharedPools(
        WorkerPool matching, WorkerPool compiling, WorkerPool importing, WorkerPool reading, WorkerPool explaining)
        implements AutoCloseable {
    public static SharedPools start() {

        return new SharedPools(
                Pools.MATCHING.start(),
                Pools.COMPILING.start(),
                Pools.IMPORTING.start(),
                Pools.READING.start(),
                Pools.EXPLAINING.start());
    }

    @Override
    public void close() {
        List.of(matching, compiling, importing, reading, explaining).forEach(WorkerPool::close);
    }
}
