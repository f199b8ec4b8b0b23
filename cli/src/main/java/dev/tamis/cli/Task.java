package dev.tamis.cli;

import dev.tamis.broker.StoredMessage;
import dev.tamis.cli.shell.Source;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.Piece;
import org.jspecify.annotations.Nullable;

/** One thing that a source gave, to be answered in its turn. */
sealed interface Task {
    /** The message that is number {@code n} of its source, with any key and the message before it with that. */
    record Match(
            Source source,
            Name sourceName,
            long n,
            Piece piece,
            @Nullable String key,
            @Nullable Payload previous) implements Task {
        long bytes() {
            return piece.bytes().length + (previous == null ? 0 : StoredMessage.sizeOf(previous));
        }
    }

    /** Something odd, which leaves the exit status alone. */
    record Warning(String line) implements Task {}

    /** Something that could not be read. */
    record Complaint(String line) implements Task {
        static Complaint of(Source source, MalformedInput refusal) {
            return new Complaint(source.name() + ":" + refusal.getMessage());
        }
    }
}
