package dev.tamis.cli;

import dev.tamis.cli.shell.Screen;
import dev.tamis.cli.shell.Source;
import dev.tamis.cli.shell.SourceFeeder;
import dev.tamis.engine.read.Piece;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Answers tasks on several threads, and shows the answers in the order of the tasks. One thread calls it.
 *
 * <p>Memory is bounded on both sides. Only so many batches, and so many bytes of messages, are under way. A batch stops
 * when its answers grow large; the caller does the rest in turn, and later batches are smaller.
 */
final class OrderedExecutor implements SourceFeeder.Receiver, AutoCloseable {
    private static final int MAX_BATCH_TASKS = 1024;
    private static final int MAX_BATCH_BYTES = 128 << 10;
    private static final int MAX_ANSWER_BYTES = 1 << 20;
    private static final int MAX_PENDING_BYTES = 16 << 20;

    private record Batch(List<Task> tasks, long bytes, CompletableFuture<Part> firstPart) {}

    private record Part(Answers answers, int end) {}

    private final BiConsumer<Task.Match, Answers> answerer;
    private final UnaryOperator<Task.Match> keying;
    private final Screen screen;
    private final @Nullable ExecutorService workers;
    private final int maxPending;
    private final Deque<Batch> pending = new ArrayDeque<>();
    private final Tally tally = new Tally();
    private List<Task> filling = new ArrayList<>();
    private long fillingBytes;
    private long pendingBytes;
    private int batchTasks = 1;
    private @Nullable Source named;
    private @Nullable Name sourceName;

    /** With one thread, that is the caller's. Messages get their keys on the caller's in any case, and so in order. */
    OrderedExecutor(
            UnaryOperator<Task.Match> keying, BiConsumer<Task.Match, Answers> answerer, Screen screen, int threads) {
        this.keying = keying;
        this.answerer = answerer;
        this.screen = screen;
        workers = threads > 1 ? Executors.newFixedThreadPool(threads) : null;
        maxPending = threads > 1 ? 4 * threads : 0;
    }

    /** Returns the tally of all that has been shown. */
    Tally tally() {
        return tally;
    }

    @Override
    public void message(Source source, long n, Piece piece) {
        if (sourceName == null || source != named) {
            named = source;
            sourceName = new Name(source.name());
        }
        add(keying.apply(new Task.Match(source, sourceName, n, piece, null, null)));
    }

    @Override
    public void complaint(String line) {
        add(new Task.Complaint(line));
    }

    @Override
    public void warning(String line) {
        add(new Task.Warning(line));
    }

    private void add(Task task) {
        filling.add(task);
        fillingBytes += task instanceof Task.Match match ? match.bytes() : 0;
        if (filling.size() >= batchTasks || fillingBytes >= MAX_BATCH_BYTES) {
            submit();
        }
        while (!pending.isEmpty()
                && (pending.size() > maxPending
                        || pendingBytes > MAX_PENDING_BYTES
                        || pending.element().firstPart().isDone())) {
            showOldest();
        }
    }

    /** Shows the answer to every task added so far. */
    @Override
    public void drain() {
        if (!filling.isEmpty()) {
            submit();
        }
        while (!pending.isEmpty()) {
            showOldest();
        }
        screen.flush();
    }

    @Override
    public void close() {
        if (workers != null) {
            workers.shutdownNow();
        }
    }

    private void submit() {
        List<Task> tasks = filling;
        Executor executor = workers == null ? Runnable::run : workers;
        pending.add(new Batch(tasks, fillingBytes, CompletableFuture.supplyAsync(() -> answer(tasks, 0), executor)));
        pendingBytes += fillingBytes;
        filling = new ArrayList<>();
        fillingBytes = 0;
    }

    private Part answer(List<Task> tasks, int from) {
        Answers answers = new Answers();
        int next = from;
        while (next < tasks.size() && answers.size() < MAX_ANSWER_BYTES) {
            answers.answer(tasks.get(next++), answerer);
        }
        return new Part(answers, next);
    }

    private void showOldest() {
        Batch batch = pending.remove();
        pendingBytes -= batch.bytes();
        Part part = await(batch.firstPart());
        long halfFull = part.end() * (MAX_ANSWER_BYTES / 2L) / (part.answers().size() + 1);
        batchTasks = (int) Math.max(1, Math.min(halfFull, Math.min(2L * batchTasks, MAX_BATCH_TASKS)));
        while (true) {
            tally.add(part.answers().tally());
            part.answers().show(screen);
            if (part.end() == batch.tasks().size()) {
                return;
            }
            part = answer(batch.tasks(), part.end());
        }
    }

    private static Part await(CompletableFuture<Part> part) {
        try {
            return part.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e;
        }
    }
}
