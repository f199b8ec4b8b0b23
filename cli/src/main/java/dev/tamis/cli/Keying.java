package dev.tamis.cli;

import dev.tamis.broker.log.NewestMessages;
import dev.tamis.engine.PathValues;
import dev.tamis.engine.Settings;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.schema.MessageCheck;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Gives each of a command's messages its key and its previous message. One thread calls it, in the order of the input. */
final class Keying implements UnaryOperator<Task.Match>, AutoCloseable {
    private final Path keyBy;
    private final Function<Task.Match, Payload> payloads;
    private final Settings settings;
    private final PathValues values;
    private final MessageCheck check;
    private final NewestMessages newest =
            new NewestMessages(Runtime.getRuntime().maxMemory() / 8);

    Keying(Path keyBy, Function<Task.Match, Payload> payloads, Settings settings) {
        this.keyBy = keyBy;
        this.payloads = payloads;
        this.settings = settings;
        values = new PathValues(settings);
        check = new MessageCheck(settings.messages());
    }

    @Override
    public Task.Match apply(Task.Match match) {
        Payload message = payloads.apply(match);
        String key;
        try {
            check.require(settings.schema().get(), message);
            key = values.only(keyBy, message);
        } catch (MalformedInput toldWhenItIsAnswered) {
            return match;
        }
        return key == null
                ? match
                : new Task.Match(
                        match.source(),
                        match.sourceName(),
                        match.n(),
                        match.piece(),
                        key,
                        newest.replace(key, message));
    }

    @Override
    public void close() {
        newest.close();
    }
}
