package dev.tamis.broker.store;

import java.util.List;

/** The {@linkplain Pool pools} that several features share. */
public record Threads(Workers matching, Workers compiling, Workers importing, Workers reading, Workers explaining)
        implements AutoCloseable {
    public static Threads start() {

        return new Threads(
                Pool.MATCHING.start(),
                Pool.COMPILING.start(),
                Pool.IMPORTING.start(),
                Pool.READING.start(),
                Pool.EXPLAINING.start());
    }

    @Override
    public void close() {
        List.of(matching, compiling, importing, reading, explaining).forEach(Workers::close);
    }
}
