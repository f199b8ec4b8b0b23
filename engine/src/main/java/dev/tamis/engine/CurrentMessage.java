package dev.tamis.engine;

import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.condition.WholeMessage;
import dev.tamis.engine.read.Overflow;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.Room;
import dev.tamis.engine.value.Now;
import dev.tamis.engine.variables.Context;
import java.time.Instant;
import java.util.IdentityHashMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The message that a worker is matching, with the other forms of it that evaluators have asked for. */
final class CurrentMessage implements WholeMessage {
    private final Now now;
    private final Room room;
    private final Room ofTape;
    private final IdentityHashMap<Form<?>, Object> forms = new IdentityHashMap<>(2);
    private @Nullable Payload payload;
    private Context context = Context.EMPTY;

    CurrentMessage(Now now, Room room, Room ofTape) {
        this.ofTape = ofTape;
        this.room = room;
        this.now = now;
    }

    void begin(Payload next) {
        payload = next;
    }

    void setContext(Context ofSubscriber) {
        context = ofSubscriber;
    }

    void end() {
        payload = null;
        context = Context.EMPTY;
        if (!forms.isEmpty()) {
            forms.clear();
            room.clear();
        }
    }

    @Override
    public Instant now() {
        return now.instant();
    }

    @Override
    public Context context() {
        return context;
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T as(Form<T> form) {
        Object built = forms.computeIfAbsent(form, this::build);
        if (built instanceof EvaluationFailure failure) {
            throw failure;
        }
        return (T) built;
    }

    /** Remembers a failure, so that it is not repeated for each subscription. */
    private Object build(Form<?> form) {
        try {
            if (forms.isEmpty()) {
                // The heap cannot hold both rooms full. Half of this one is safe from whatever fills the tape.
                room.take(Math.max(0, ofTape.used() - room.most() / 2));
            }
            return form.build(Objects.requireNonNull(payload), room);
        } catch (OutOfMemoryError | Overflow e) {
            return EvaluationFailure.messageTooLarge();
        }
    }
}
