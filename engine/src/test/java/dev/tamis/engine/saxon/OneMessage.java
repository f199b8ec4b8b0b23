package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.WholeMessage;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.Room;
import dev.tamis.engine.variables.Context;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.IdentityHashMap;
import java.util.Map;

/** A message as the engine hands it to evaluators. */
final class OneMessage implements WholeMessage {
    static final Instant NOW = Instant.parse("2026-03-04T05:06:07Z");

    private final Payload payload;
    private final Map<Form<?>, Object> forms = new IdentityHashMap<>();

    OneMessage(String xml) {
        payload = Payload.of(xml.getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public Instant now() {
        return NOW;
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T as(Form<T> form) {
        return (T) forms.computeIfAbsent(form, key -> form.build(payload, new Room(Long.MAX_VALUE)));
    }

    @Override
    public Context context() {
        return Context.EMPTY;
    }
}
