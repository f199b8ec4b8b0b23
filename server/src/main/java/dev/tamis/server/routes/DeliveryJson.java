package dev.tamis.server.routes;

import static com.fasterxml.jackson.annotation.JsonFormat.Shape.STRING;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.tamis.broker.delivery.Deliveries;
import dev.tamis.broker.delivery.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** How a webhook or an email address stands, as the API and the console show it. */
public record DeliveryJson(
        String address,
        Deliveries.State state,
        boolean enabled,
        @JsonFormat(shape = STRING) long position,
        @Nullable String pending,
        int failures,
        @Nullable Instant nextAttemptAt,
        List<Attempt> attempts) {
    public record Attempt(Instant at, @Nullable String cursor, boolean delivered, String detail) {}

    public static DeliveryJson of(Deliveries.Status status) {
        return new DeliveryJson(
                status.address(),
                status.state(),
                status.enabled(),
                status.position(),
                text(status.pending()),
                status.failures(),
                status.nextAttemptAt().orElse(null),
                status.attempts().stream().map(DeliveryJson::attempt).toList());
    }

    private static Attempt attempt(Deliveries.Attempt attempt) {
        Verdict verdict = attempt.verdict();
        return new Attempt(
                attempt.at(), text(attempt.cursor()), verdict.result() == Verdict.Result.DELIVERED, verdict.detail());
    }

    private static @Nullable String text(OptionalLong cursor) {
        return cursor.isPresent() ? Long.toString(cursor.getAsLong()) : null;
    }
}
