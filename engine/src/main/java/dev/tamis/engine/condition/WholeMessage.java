package dev.tamis.engine.condition;

import dev.tamis.engine.read.Overflow;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.Room;
import dev.tamis.engine.variables.Context;
import java.time.Instant;

/** The message being matched, for evaluators that need more of it than the tape holds. */
public interface WholeMessage {
    /** Returns the time of matching. */
    Instant now();

    /** Returns the variables of the subscriber whose condition is being evaluated. */
    Context context();

    /** Returns the message in another form, such as a tree, which is built at most once. */
    <T> T as(Form<T> form);

    /** A way to build a form of a message. Forms are told apart by identity. */
    interface Form<T> {
        /** Takes what it keeps from the room, which may throw {@link Overflow}. */
        T build(Payload payload, Room room);
    }
}
