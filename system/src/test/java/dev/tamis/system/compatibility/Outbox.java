package dev.tamis.system.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tamis.broker.delivery.Call;
import dev.tamis.broker.delivery.MailCarrier;
import dev.tamis.broker.delivery.Post;
import dev.tamis.broker.delivery.Verdict;
import dev.tamis.broker.delivery.WebhookCarrier;
import dev.tamis.broker.link.Interests;
import dev.tamis.broker.link.LinkCarrier;
import dev.tamis.broker.link.LinkEnd;
import dev.tamis.broker.local.Broker;
import dev.tamis.testing.Children;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Takes a broker's webhooks, SOAP pushes, emails and links in place of the network, and notes the first of each. */
final class Outbox implements WebhookCarrier, MailCarrier, LinkCarrier, LinkCarrier.Running {
    private final Map<String, String> firsts = new ConcurrentHashMap<>();
    private final CompletableFuture<LinkEnd> link = new CompletableFuture<>();

    Outbox(Broker broker) {
        broker.deliveries().attach((WebhookCarrier) this);
        broker.deliveries().attach((MailCarrier) this);
        broker.links().attach(this);
    }

    /** Waits for one of each kind. */
    Map<String, String> firsts() {
        return firsts("webhook", "soap", "email", "link");
    }

    Map<String, String> firsts(String... kinds) {
        Children.await(() -> firsts.keySet().containsAll(List.of(kinds)), firsts::toString);
        return new TreeMap<>(firsts);
    }

    LinkEnd link() {
        return link.join();
    }

    @Override
    public CompletableFuture<Verdict> post(Call call) {
        return note(
                "webhook",
                call.address(),
                call.secrets().get(0),
                call.format(),
                call.id(),
                call.items().get(0).cursor());
    }

    @Override
    public CompletableFuture<Verdict> post(String url, Supplier<Post> request) {
        String envelope = new String(request.get().body(), UTF_8);
        if (envelope.contains("tamis:Gap")) {
            firsts.put("soap gap", url);
        }
        return note("soap", url, envelope.replaceFirst("(?s).*<title>(.*?)</title>.*", "$1"));
    }

    @Override
    public CompletableFuture<Verdict> send(Letter letter) {
        return note(
                "email",
                letter.address(),
                letter.unsubscribeKey(),
                letter.notifications().get(0).cursor());
    }

    @Override
    public CompletableFuture<Verdict> askToConfirm(String subscriber, String address, String confirmationKey) {
        return note("confirmation", address);
    }

    @Override
    public Running start(LinkEnd end, Interests interests) {
        LinkEnd.Place place = end.place();
        firsts.put(
                "link",
                words(end.brokerId(), end.target().url(), end.target().token(), place.upstream(), place.cursor()));
        link.complete(end);
        return this;
    }

    @Override
    public CompletableFuture<Void> vet(String what, String url) {
        return completedFuture(null);
    }

    @Override
    public CompletableFuture<Void> vet(URI url) {
        return completedFuture(null);
    }

    @Override
    public void wake() {}

    @Override
    public void stop() {}

    @Override
    public void withdraw() {}

    @Override
    public void close() {}

    private CompletableFuture<Verdict> note(String kind, Object... facts) {
        firsts.putIfAbsent(kind, words(facts));
        return completedFuture(Verdict.delivered("taken"));
    }

    private static String words(Object... facts) {
        return Arrays.toString(facts);
    }
}
