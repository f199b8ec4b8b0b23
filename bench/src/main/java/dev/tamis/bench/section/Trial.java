package dev.tamis.bench.section;

import dev.tamis.bench.contestant.Agreement;
import dev.tamis.bench.contestant.Contestant;
import dev.tamis.bench.contestant.Sink;
import dev.tamis.bench.contestant.Tamis;
import dev.tamis.bench.input.Input;
import dev.tamis.bench.measure.Figure;
import dev.tamis.bench.measure.Heap;
import dev.tamis.bench.measure.Timer;
import dev.tamis.workloads.Scale;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the sections share while they run on one workload, so that it is generated and loaded once. */
public final class Trial {
    private static final Duration CHECKING = Duration.ofSeconds(1);

    private final Supplier<Input> making;
    private final Scale scale;
    private final Timer timer;
    private final Set<String> only;
    private final Supplier<Optional<Input>> tenth;
    private @Nullable Input input;
    private @Nullable Loaded loaded;

    /**
     * A warm matcher.
     *
     * @param bytes the heap that it takes, its keys aside
     */
    record Loaded(Tamis tamis, List<Integer> keys, long bytes) {}

    /**
     * @param only the rivals and mechanisms to run; all if it is empty
     * @param tenth makes the workload at a tenth of the scale, if it is a generated one
     */
    public Trial(Supplier<Input> making, Scale scale, Supplier<Optional<Input>> tenth, Timer timer, Set<String> only) {
        this.making = making;
        this.scale = scale;
        this.tenth = tenth;
        this.timer = timer;
        this.only = only;
    }

    /** Makes it on first use, since some sections bring their own. */
    Input input() {
        if (input == null) {
            input = making.get();
        }
        return input;
    }

    Optional<Input> tenth() {
        return tenth.get();
    }

    Scale scale() {
        return scale;
    }

    Timer timer() {
        return timer;
    }

    /** Returns whether the user named this rival or mechanism, or else named nothing and it is one of the usual ones. */
    boolean wants(String choice, boolean usual) {
        return only.isEmpty() ? usual : only.contains(choice);
    }

    Tamis tamis() throws Exception {
        return loaded().tamis();
    }

    Loaded loaded() throws Exception {
        if (loaded == null) {
            // Classes, parsers' tables and the like are no subscription's memory.
            Input input = input();
            new Tamis(input.withSize(1)).match(input.messages().get(0), new Sink());
            List<Integer> keys = Tamis.keys(input.size());
            long before = Heap.live();
            var tamis = new Tamis(input, keys);
            timer.warm(tamis, input.messages());
            loaded = new Loaded(tamis, keys, Heap.live() - before);
        }
        return loaded;
    }

    /** Lets the matcher go, once its subscriptions are no longer the input's. */
    void discard() {
        loaded = null;
    }

    /** Times the shared matcher anew, so that it is measured close in time to whatever it is compared with. */
    Figure rate() throws Exception {
        return timer.tamis(tamis(), input().messages());
    }

    Agreement check(Contestant reference, Contestant other) throws Exception {
        return Agreement.check(input(), reference, other, timer.lengthened(CHECKING));
    }
}
