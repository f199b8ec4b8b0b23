package dev.tamis.server.routes;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_EMPTY;
import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.account.Profile;
import dev.tamis.broker.account.Quota;
import dev.tamis.broker.account.Quotas;
import dev.tamis.broker.delivery.Addresses;
import dev.tamis.broker.delivery.Digest;
import dev.tamis.broker.delivery.WebhookFormat;
import dev.tamis.broker.json.Patch;
import dev.tamis.broker.registry.Subscribers.Saved;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A subscriber, as it is shown and as it is put. */
record SubscriberJson(
        String name,
        @Nullable String scope,
        boolean managed,
        @Nullable String email,
        @Nullable DigestJson digest,
        @Nullable String webhook,
        @JsonInclude(NON_NULL) @Nullable String webhookFormat,
        @JsonInclude(NON_EMPTY) Map<Quota, Integer> quotas,
        @JsonInclude(NON_NULL) @Nullable String token,
        @JsonInclude(NON_NULL) @Nullable String webhookSecret) {
    static SubscriberJson of(String name, Saved saved) {
        Profile profile = saved.profile();
        Addresses addresses = saved.addresses();
        return new SubscriberJson(
                name,
                profile.scope(),
                profile.managed(),
                addresses.email(),
                DigestJson.of(addresses.digest()),
                addresses.webhook(),
                addresses.webhook() == null ? null : addresses.webhookFormat().key(),
                new TreeMap<>(profile.quotas().amounts()),
                saved.token(),
                saved.webhookSecret());
    }

    record Request(
            Patch<String> scope,
            Patch<Boolean> managed,
            Patch<String> email,
            Patch<String> webhook,
            Patch<String> webhookFormat,
            Patch<DigestJson> digest,
            Patch<Map<Quota, @Nullable Integer>> quotas) {
        /** A quota that is left out keeps its amount, and {@code null} gives back the broker's default. */
        Profile profile(Profile before) {
            Quotas patched = quotas.given() && quotas.value() == null ? Quotas.NONE : before.quotas();
            for (Map.Entry<Quota, @Nullable Integer> set :
                    quotas.applyTo(Map.of(), Map.of()).entrySet()) {
                Integer amount = set.getValue();
                if (amount != null && amount < 0) {
                    throw Kind.MALFORMED.because("'quotas." + set.getKey().key() + "' cannot be negative");
                }
                patched = patched.with(set.getKey(), amount);
            }
            return before.withScope(scope.applyTo(before.scope()))
                    .withManaged(managed.applyTo(before.managed(), false))
                    .withQuotas(patched);
        }

        /** A digest is replaced whole, and a format ends with its webhook. */
        Addresses addresses(Addresses before) {
            String url = webhook.applyTo(before.webhook());
            WebhookFormat kept = url == null ? WebhookFormat.NOTIFICATION : before.webhookFormat();
            return new Addresses(
                    email.applyTo(before.email()),
                    digest.map(DigestJson::digest).applyTo(before.digest()),
                    url,
                    webhookFormat
                            .map(word -> WebhookFormat.of("'webhookFormat'", word))
                            .applyTo(kept, WebhookFormat.NOTIFICATION));
        }
    }

    @JsonInclude(NON_NULL)
    record DigestJson(
            @Nullable Integer interval,
            @Nullable String at,
            @Nullable String zone,
            @Nullable Integer maxItems) {
        private static final int DEFAULT_ITEMS = 100;

        static @Nullable DigestJson of(@Nullable Digest digest) {
            if (digest instanceof Digest.Interval interval) {
                return new DigestJson((int) interval.length().toSeconds(), null, null, digest.maxItems());
            }
            return digest instanceof Digest.Daily daily
                    ? new DigestJson(null, daily.time().toString(), daily.zone().getId(), digest.maxItems())
                    : null;
        }

        Digest digest() {
            int items = Objects.requireNonNullElse(maxItems, DEFAULT_ITEMS);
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
                throw Kind.MALFORMED.because(
                        "'digest.zone' must be a time zone such as Europe/Paris, not '" + zone + "'");
            }
        }
    }
}
