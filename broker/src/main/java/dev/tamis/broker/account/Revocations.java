package dev.tamis.broker.account;

import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Ends waiting requests when their token or key stops working, whichever node ended it and whichever front they came by. */
public final class Revocations {
    private record Waiting(Caller caller, Runnable check) {}

    private final Map<CompletableFuture<?>, Waiting> waiting = new ConcurrentHashMap<>();
    private final AtomicLong administrators = new AtomicLong();

    /** Fails the request as soon as the check throws its refusal, or its caller is an administrator that was replaced. */
    @SuppressWarnings({"CollectionUndefinedEquality", "FutureReturnValueIgnored"}) // Identity is meant.
    public void watch(CompletableFuture<?> request, Caller caller, Runnable check) {
        waiting.put(request, new Waiting(caller, check));
        request.whenComplete((answer, failure) -> waiting.remove(request));
    }

    /** Returns how often the administrator's token has been replaced. */
    public long administrators() {
        return administrators.get();
    }

    void replaceAdministrator() {
        administrators.incrementAndGet();
        waiting.forEach((request, waiter) -> {
            if (waiter.caller() instanceof Caller.Administrator) {
                request.completeExceptionally(Access.unknownToken());
            }
        });
        recheck();
    }

    /** Call it when memory has lost a token or a key. */
    void recheck() {
        waiting.forEach((request, waiter) -> {
            try {
                waiter.check().run();
            } catch (Refusal e) {
                request.completeExceptionally(e);
            }
        });
    }
}
