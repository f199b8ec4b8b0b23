package dev.tamis.server.routes;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.delivery.Addresses;
import dev.tamis.broker.delivery.Digest;
import dev.tamis.broker.delivery.WebhookFormat;
import dev.tamis.server.http.Fields;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The keys of a subscriber that say where its notifications go. */
final class AddressJson {
    static final List<String> KEYS = List.of(
            "email",
            "webhook",
            "webhookFormat",
            "digest",
            "digest.interval",
            "digest.at",
            "digest.zone",
            "digest.maxItems");

    private static final int DEFAULT_ITEMS = 100;

    private AddressJson() {}

    /** A key that is left out keeps its value, and {@code null} clears it. A digest is replaced whole, and a format ends with its webhook. */
    static Addresses patch(Addresses before, Fields fields) {
        String webhook = fields.has("webhook") ? fields.text("webhook") : before.webhook();
        String format = fields.text("webhookFormat");
        WebhookFormat kept =
                webhook == null || fields.has("webhookFormat") ? WebhookFormat.NOTIFICATION : before.webhookFormat();
        return new Addresses(
                fields.has("email") ? fields.text("email") : before.email(),
                fields.has("digest") ? digest(fields) : before.digest(),
                webhook,
                format == null ? kept : WebhookFormat.of(format));
    }

    static void writeMembers(JsonGenerator json, Addresses addresses) throws IOException {
        json.writeStringField("email", addresses.email());
        json.writeFieldName("digest");
        write(json, addresses.digest());
        json.writeStringField("webhook", addresses.webhook());
        if (addresses.webhook() != null) {
            json.writeStringField("webhookFormat", addresses.webhookFormat().key());
        }
    }

    private static @Nullable Digest digest(Fields fields) {
        if (!fields.object("digest")) {
            return null;
        }
        Integer interval = fields.integer("digest.interval");
        String at = fields.text("digest.at");
        String zone = fields.text("digest.zone");
        int items = Objects.requireNonNullElse(fields.integer("digest.maxItems"), DEFAULT_ITEMS);
        if (interval != null && at == null && zone == null) {
            return new Digest.Interval(Duration.ofSeconds(interval), items);
        }
        if (interval != null || at == null) {
            throw Kind.MALFORMED.because("a digest has either 'interval', in seconds, or 'at' and perhaps 'zone'");
        }
        if (!at.matches("([01][0-9]|2[0-3]):[0-5][0-9]")) {
            throw Kind.MALFORMED.because("'digest.at' must be a time of day from 00:00 to 23:59, not '" + at + "'");
        }
        try {
            return new Digest.Daily(LocalTime.parse(at), ZoneId.of(zone == null ? "UTC" : zone), items);
        } catch (DateTimeException e) {
            throw Kind.MALFORMED.because("'digest.zone' must be a time zone such as Europe/Paris, not '" + zone + "'");
        }
    }

    private static void write(JsonGenerator json, @Nullable Digest digest) throws IOException {
        if (digest == null) {
            json.writeNull();
            return;
        }
        json.writeStartObject();
        if (digest instanceof Digest.Interval interval) {
            json.writeNumberField("interval", interval.length().toSeconds());
        } else if (digest instanceof Digest.Daily daily) {
            json.writeStringField("at", daily.time().toString());
            json.writeStringField("zone", daily.zone().getId());
        }
        json.writeNumberField("maxItems", digest.maxItems());
        json.writeEndObject();
    }
}
