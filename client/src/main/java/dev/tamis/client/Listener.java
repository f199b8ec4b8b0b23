package dev.tamis.client;

import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Reads an inbox in order. After an outage it goes on where it was, so it neither skips nor repeats. It holds one page
 * of notifications and no connection between calls, and needs no closing. Not thread-safe.
 *
 * <pre>{@code
 * Listener listener = subscriber.listen();
 * while (true) {
 *     if (listener.take() instanceof Notification notification) {
 *         handle(notification);
 *     }
 *     listener.acknowledge();
 * }
 * }</pre>
 */
public final class Listener {
    private static final int PAGE = 1_000;

    /** An event, and the cursor after it. A gap within a page has none of its own. */
    private record Step(Event event, @Nullable String cursor) {}

    private final Transport transport;
    private final String subscriber;
    private final Queue<Step> page = new ArrayDeque<>();
    private @Nullable String position;
    private boolean acknowledged = true;

    Listener(Transport transport, String subscriber, @Nullable String position) {
        this.transport = transport;
        this.subscriber = subscriber;
        this.position = position;
    }

    /**
     * Waits for the next event, through outages of any length.
     *
     * @throws ClientException if the broker refuses for good, as after the token is replaced
     */
    public Event take() throws InterruptedException {
        while (page.isEmpty()) {
            accept(transport.send(request(Transport.WAIT_SECONDS), ChronoUnit.FOREVER.getDuration()));
        }
        return advance();
    }

    /** Returns the next event if the broker has one now. An outage is borne only for the client's patience. */
    public Optional<Event> poll() {
        if (page.isEmpty()) {
            accept(transport.send(request(0)));
        }
        return page.isEmpty() ? Optional.empty() : Optional.of(advance());
    }

    /** Returns how many events can be taken without asking the broker. Zero is a good moment to acknowledge. */
    public int available() {
        return page.size();
    }

    /** Tells the broker that the events taken so far are dealt with, so that a later listener starts after them. */
    public void acknowledge() {
        if (!acknowledged && position != null) {
            transport.send(
                    Request.of("POST", "v1", "subscribers", subscriber, "ack").json(Map.of("cursor", position)));
            acknowledged = true;
        }
    }

    private Request request(int waitSeconds) {
        Request request = Request.of("GET", "v1", "subscribers", subscriber, "notifications")
                .parameter("limit", PAGE)
                .parameter("wait", waitSeconds);
        return position == null ? request : request.parameter("after", position);
    }

    private void accept(String answer) {
        JsonValue json = JsonValue.of(answer);
        List<Notification> notifications = json.get("notifications").items(Notification::new);
        if (json.isTrue("gap")) {
            page.add(new Step(
                    new Event.Gap(),
                    notifications.isEmpty() ? json.get("cursor").text() : null));
        }
        notifications.forEach(notification -> page.add(new Step(notification, notification.cursor())));
    }

    private Event advance() {
        Step step = page.remove();
        if (step.cursor() != null) {
            position = step.cursor();
            acknowledged = false;
        }
        return step.event();
    }
}
