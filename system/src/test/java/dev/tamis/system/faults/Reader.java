package dev.tamis.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tamis.system.faults.Ledger.Seen;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Follows one inbox across failures, by its own cursor, and keeps all that it was given. */
final class Reader {
    final String subscriber;
    final List<Seen> seen = Collections.synchronizedList(new ArrayList<>());
    private final Victim broker;
    private final String path;

    /** How many of those seen the broker has confirmed as acknowledged. */
    private int acknowledged;

    Reader(Victim broker, String subscriber) {
        this.broker = broker;
        this.subscriber = subscriber;
        path = "/v1/subscribers/" + subscriber;
    }

    /** Reads a page, and returns whether it held anything. */
    boolean pull(int waitSeconds) throws IOException {
        JsonNode page = Clients.served(broker.send(
                "GET " + path + "/notifications?limit=1000&wait=" + waitSeconds + "&after=" + cursor(), ""));
        assertThat(page.has("gap")).as("a gap").isFalse();
        page.get("notifications").forEach(notification -> seen.add(Seen.of(notification)));
        return !page.get("notifications").isEmpty();
    }

    void catchUp() throws IOException {
        boolean more = true;
        while (more) {
            more = pull(0);
        }
    }

    /** Checks that the last acknowledgement still holds, and makes the next. */
    void acknowledge() throws IOException {
        for (JsonNode first : Clients.served(broker.send("GET " + path + "/notifications?limit=1", ""))
                .get("notifications")) {
            assertThat(seen.lastIndexOf(Seen.of(first)))
                    .as("the place of the first that is not acknowledged")
                    .matches(place -> place == -1 || place >= acknowledged);
        }
        Clients.served(broker.send("POST " + path + "/ack", "{\"cursor\":\"" + cursor() + "\"}"));
        acknowledged = seen.size();
    }

    /** Reads a stream until it breaks, or has brought so many. */
    void stream(int most) throws IOException {
        HttpResponse<Stream<String>> answer =
                broker.send("GET " + path + "/stream", new byte[0], BodyHandlers.ofLines(), "Last-Event-ID", cursor());
        try (Stream<String> lines = answer.body()) {
            assertThat(answer.statusCode()).isIn(200, 503);
            String data = null;
            int end = seen.size() + most;
            for (var rest = lines.iterator(); seen.size() < end && rest.hasNext(); ) {
                String line = rest.next();
                if (line.startsWith("data:")) {
                    data = line.substring("data:".length());
                } else if (line.isEmpty() && data != null) {
                    seen.add(Seen.of(Victim.json(data)));
                    data = null;
                }
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private String cursor() {
        return seen.isEmpty() ? "0" : seen.get(seen.size() - 1).cursor();
    }
}
