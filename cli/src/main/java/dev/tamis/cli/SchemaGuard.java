package dev.tamis.cli;

import dev.tamis.engine.Settings;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.schema.MessageCheck;
import dev.tamis.engine.schema.Schema;
import java.util.function.BiConsumer;

/** Refuses each message that breaks the schema, before it is answered. Thread-safe. */
final class SchemaGuard {
    private SchemaGuard() {}

    static BiConsumer<Task.Match, Answers> around(
            BiConsumer<Task.Match, Answers> answerer, Settings settings, MatchOptions options) {
        if (options.topics().isEmpty()) {
            return answerer;
        }
        Schema schema = settings.schema().get();
        MessageCheck check = new MessageCheck(settings.messages());
        return (match, answers) -> {
            check.fault(schema, match.piece().payload(options.headers(), options.topics()))
                    .ifPresent(fault -> {
                        throw new MalformedInput(1, 1, fault, false);
                    });
            answerer.accept(match, answers);
        };
    }
}
