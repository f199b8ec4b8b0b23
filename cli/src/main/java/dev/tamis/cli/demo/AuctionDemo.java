package dev.tamis.cli.demo;

import static dev.tamis.broker.Caller.Administrator.ADMINISTRATOR;

import dev.tamis.broker.Caller;
import dev.tamis.broker.local.Broker;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.Payload;
import dev.tamis.server.console.Demo;
import dev.tamis.toolkit.subscription.Delivery;
import dev.tamis.toolkit.subscription.SubscriptionEntry;
import dev.tamis.toolkit.subscription.SubscriptionJson;
import dev.tamis.workloads.AuctionHouse;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/** Le Subscribe's scenario on a broker: a schema, bidders with their wishes, and two sites that put lots on sale. */
public final class AuctionDemo implements Demo, AutoCloseable {
    private static final int FIRST_RATE = 200;
    private static final int HIGHEST_RATE = 5_000;
    private static final int WISHES_EACH = 50;
    private static final long TICK_MILLIS = 20;

    private final String books;
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    private volatile int rate = FIRST_RATE;

    private AuctionDemo(String books) {
        this.books = books;
    }

    /** Returns once the subscriptions are registered and the sites are publishing. */
    public static AuctionDemo start(Broker broker, int subscriptions, Path scratch) throws IOException {
        AuctionHouse house = new AuctionHouse();
        broker.schemas()
                .merge(ADMINISTRATOR, Payload.of(house.schema().getBytes(StandardCharsets.UTF_8)))
                .join();
        register(broker, house, subscriptions, scratch.resolve("wishes.jsonl"));
        List<SimulatedPublisher> sites = AuctionHouse.SITES.stream()
                .map(name -> new SimulatedPublisher(name, house, broker.messages(), publisher(broker, name)))
                .toList();
        try (InputStream books = Objects.requireNonNull(AuctionDemo.class.getResourceAsStream("books.xml"))) {
            AuctionDemo demo = new AuctionDemo(new String(books.readAllBytes(), StandardCharsets.UTF_8));
            demo.run(sites);
            return demo;
        }
    }

    @Override
    public int rate() {
        return rate;
    }

    @Override
    public void setRate(int other) {
        rate = other;
    }

    @Override
    public int highestRate() {
        return HIGHEST_RATE;
    }

    @Override
    public String sampleSchema() {
        return books;
    }

    @Override
    public void close() {
        clock.shutdownNow();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It runs until the clock is shut down.
    private void run(List<SimulatedPublisher> sites) {
        clock.scheduleAtFixedRate(
                () -> sites.forEach(site -> site.tick((double) rate / sites.size())),
                0,
                TICK_MILLIS,
                TimeUnit.MILLISECONDS);
    }

    private static void register(Broker broker, AuctionHouse house, int count, Path file) throws IOException {
        try (BufferedWriter lines = Files.newBufferedWriter(file)) {
            for (int number = 0; number < count; number++) {
                lines.write(SubscriptionJson.write(new SubscriptionEntry(
                        "bidder-" + (1 + number / WISHES_EACH),
                        "wish-" + (1 + number % WISHES_EACH),
                        Definition.of(Language.FILTER, house.wish(number)).withTopics(Set.of(AuctionHouse.TOPIC)),
                        Delivery.INBOX)));
                lines.newLine();
            }
        }
        if (count > 0) {
            broker.subscriptions().importAll(ADMINISTRATOR, file).join();
        }
        Files.delete(file);
    }

    private static Caller publisher(Broker broker, String name) {
        return broker.publishers()
                .put(ADMINISTRATOR, name, UnaryOperator.identity())
                .thenCompose(saved -> broker.authenticate(Objects.requireNonNull(saved.token())))
                .join();
    }
}
