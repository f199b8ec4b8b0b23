package dev.tamis.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tamis.system.faults.Ledger.Seen;
import dev.tamis.system.faults.Ledger.Span;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/** The workers of a group that has a job for every message. They give some jobs back, and forget some. */
final class Crew {
    private static final String GROUP = "/v1/groups/crew";

    /**
     * A job in a worker's hands.
     *
     * @param acknowledgement is never sent for one that was dropped, and never answered unless it took effect
     */
    record Job(Seen message, Span claim, Span acknowledgement) {}

    final Queue<Job> jobs = new ConcurrentLinkedQueue<>();

    private final Victim broker;
    private final Ledger ledger;

    Crew(Victim broker, Ledger ledger) throws IOException {
        this.broker = broker;
        this.ledger = ledger;
        broker.call("PUT " + GROUP, "{\"subscribers\":\"all\",\"lease\":2}");
    }

    /** Takes one worker's step. */
    void work() throws IOException {
        int fate = ThreadLocalRandom.current().nextInt(20);
        Map<String, Job> held = claim();
        if (fate == 0) {
            send("nack", held);
        } else if (fate > 1) {
            acknowledge(held);
        }
    }

    void drain() throws IOException {
        while (broker.backlog(GROUP) > 0) {
            acknowledge(claim());
        }
    }

    /** Returns the jobs by receipt. */
    private Map<String, Job> claim() throws IOException {
        Span asked = ledger.new Span();
        asked.begin();
        Map<String, Job> held = new HashMap<>();
        for (JsonNode claim : Clients.served(broker.send("POST " + GROUP + "/claim?limit=50&wait=0.5", ""))
                .get("claims")) {
            assertThat(claim.has("gap")).as("a gap").isFalse();
            held.put(claim.get("receipt").asText(), new Job(Seen.of(claim), asked, ledger.new Span()));
        }
        jobs.addAll(held.values());
        return held;
    }

    private void acknowledge(Map<String, Job> held) throws IOException {
        held.values().forEach(job -> job.acknowledgement().begin());
        held.keySet().removeAll(send("ack", held));
        held.values().forEach(job -> job.acknowledgement().end());
    }

    /** Returns the receipts that were stale. */
    private List<String> send(String verb, Map<String, Job> held) throws IOException {
        if (held.isEmpty()) {
            return List.of();
        }
        String body = held.keySet().stream().collect(Collectors.joining("\",\"", "{\"receipts\":[\"", "\"]}"));
        return Ledger.texts(
                Clients.served(broker.send("POST " + GROUP + "/" + verb, body)).get("stale"));
    }
}
