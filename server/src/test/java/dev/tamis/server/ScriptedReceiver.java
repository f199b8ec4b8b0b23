package dev.tamis.server;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tamis.broker.delivery.Call;
import dev.tamis.broker.delivery.Post;
import dev.tamis.broker.delivery.Verdict;
import dev.tamis.broker.delivery.WebhookCarrier;
import dev.tamis.broker.window.Item;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Takes a broker's webhooks in place of the network, and answers as its script says. */
final class ScriptedReceiver implements WebhookCarrier {
    final List<Call> calls = new CopyOnWriteArrayList<>();
    final List<Integer> taken = new CopyOnWriteArrayList<>();
    volatile Function<Call, CompletableFuture<Verdict>> script = call -> answer(Verdict.delivered("HTTP 204"));

    static List<Integer> numbers(Call call) {
        return call.items().stream()
                .map(item -> json(item).at("/body/n").asInt())
                .toList();
    }

    static JsonNode json(Item item) {
        return Served.parse(new String(item.json(), StandardCharsets.UTF_8));
    }

    static CompletableFuture<Verdict> answer(Verdict verdict) {
        return CompletableFuture.completedFuture(verdict);
    }

    /** Refuses each request that has a number which passes the test, and takes the others. */
    void refuse(Predicate<Integer> poison) {
        script = call -> answer(
                numbers(call).stream().anyMatch(poison)
                        ? new Verdict(Verdict.Result.REFUSED, "HTTP 422", Duration.ZERO, 422, "no\0thanks")
                        : Verdict.delivered("HTTP 204"));
    }

    @Override
    public CompletableFuture<Verdict> post(Call call) {
        calls.add(call);
        return script.apply(call).thenApply(verdict -> {
            if (verdict.result() == Verdict.Result.DELIVERED) {
                taken.addAll(numbers(call));
            }
            return verdict;
        });
    }

    @Override
    public CompletableFuture<Verdict> post(String url, Supplier<Post> request) {
        throw new UnsupportedOperationException();
    }

    @Override
    public CompletableFuture<Void> vet(String what, String url) {
        return CompletableFuture.allOf();
    }

    @Override
    public void close() {}
}
