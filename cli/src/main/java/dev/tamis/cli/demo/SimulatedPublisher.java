package dev.tamis.cli.demo;

import dev.tamis.broker.Caller;
import dev.tamis.broker.publish.Messages;
import dev.tamis.broker.publish.Messages.Publication;
import dev.tamis.engine.read.Payload;
import dev.tamis.workloads.AuctionHouse;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A simulated publisher. It has one batch under way at most, so a busy broker slows it down. One thread calls it. */
final class SimulatedPublisher {
    /** What could not be published within this time is forgotten, so that no burst follows a stall. */
    private static final double LONGEST_BACKLOG_SECONDS = 0.5;

    private final String name;
    private final AuctionHouse house;
    private final Messages messages;
    private final Caller publisher;
    private CompletableFuture<?> underWay = CompletableFuture.completedFuture(null);
    private long lastTick = System.nanoTime();
    private double owed;
    private int lots;

    SimulatedPublisher(String name, AuctionHouse house, Messages messages, Caller publisher) {
        this.name = name;
        this.house = house;
        this.messages = messages;
        this.publisher = publisher;
    }

    /** Publishes the lots that have come due at this rate. */
    void tick(double rate) {
        long now = System.nanoTime();
        owed = Math.min(owed + rate * (now - lastTick) / 1e9, 1 + rate * LONGEST_BACKLOG_SECONDS);
        lastTick = now;
        if (owed < 1 || !underWay.isDone()) {
            return;
        }
        StringBuilder batch = new StringBuilder();
        for (; owed >= 1; owed--) {
            batch.append(house.lot(name, lots++, Instant.now())).append('\n');
        }
        Payload payload = new Payload(
                batch.toString().getBytes(StandardCharsets.UTF_8), null, Map.of(), Set.of(AuctionHouse.TOPIC));
        underWay = messages.publish(publisher, new Publication(payload, null));
    }
}
