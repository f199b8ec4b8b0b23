package dev.tamis.engine.transform;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.Result;
import dev.tamis.engine.condition.Transform;
import dev.tamis.engine.condition.WholeMessage;
import dev.tamis.engine.language.ConditionLimits.Budget;
import dev.tamis.engine.language.Spending;
import dev.tamis.engine.read.MessageReader;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.read.Room;
import java.util.Collection;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/** Makes the conditions that cut a JSON message down to some paths. All share one outline of a message. Thread-safe. */
public final class Selects {
    private static final Condition IS_JSON = Condition.not(Condition.some(Path.DOCUMENT, Condition.Constant.TRUE));

    private final ReadLimits limits;
    private final Budget budget;
    private final Queue<MessageReader> idleReaders = new ArrayBlockingQueue<>(16);
    private final WholeMessage.Form<JsonOutline> outlines = this::outline;

    public Selects(ReadLimits limits, Budget budget) {
        this.limits = limits;
        this.budget = budget;
    }

    /** Returns a condition that holds of every JSON message and no other, and has the cut as its result. */
    public Condition of(Collection<Path> paths) {
        return Condition.and(IS_JSON, new Condition.Delegated(new Select(this, SelectedPaths.of(paths))));
    }

    private JsonOutline outline(Payload payload, Room room) {
        MessageReader reader = Objects.requireNonNullElseGet(idleReaders.poll(), () -> new MessageReader(limits));
        JsonOutline outline = new JsonOutline(room);
        reader.read(payload, outline);
        idleReaders.offer(reader);
        return outline;
    }

    private record Select(Selects maker, SelectedPaths wanted) implements Transform {
        @Override
        public boolean onlyBuilds() {
            return true;
        }

        @Override
        public Result apply(WholeMessage message) {
            try {
                return new Result.Cut(new JsonCut(message.as(maker.outlines), new Spending(maker.budget)).of(wanted));
            } catch (StackOverflowError e) {
                throw EvaluationFailure.outOfStack();
            } catch (OutOfMemoryError e) {
                throw EvaluationFailure.outOfHeap();
            }
        }
    }
}
