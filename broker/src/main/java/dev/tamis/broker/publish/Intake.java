package dev.tamis.broker.publish;

import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.log.Matched;
import dev.tamis.broker.publish.Messages.Publication;
import dev.tamis.broker.publisher.PatternRules;
import dev.tamis.broker.publisher.PublicationPattern;
import dev.tamis.broker.publisher.Publisher;
import dev.tamis.broker.publisher.PublisherTable;
import dev.tamis.broker.schema.CurrentSchema;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.schema.MessageCheck;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Puts each message through its publisher's headers, its pattern and the schema, in that order, on its way to be matched. */
public record Intake(
        Batches batches,
        PublisherTable publishers,
        PatternRules patterns,
        CurrentSchema current,
        MessageCheck check,
        ByteRates rates) {
    private static final long ADMINISTRATOR = 0;

    /** Returns the id that the caller's idempotency keys belong to. */
    long publisherId(Caller caller) {
        return caller instanceof Caller.Publisher holder ? publishers.of(holder).id() : ADMINISTRATOR;
    }

    /** Throws if the caller is over its rate. */
    void admit(Caller caller, Publication publication) {
        if (caller instanceof Caller.Publisher holder) {
            rates.charge(
                    publishers.of(holder),
                    publication.payloads().stream()
                            .mapToInt(payload -> payload.bytes().length)
                            .sum());
        }
    }

    List<Matched> match(Caller caller, Publication publication) {
        return current.holding(schema -> {
            Publisher publisher = caller instanceof Caller.Publisher holder ? publishers.of(holder) : null;
            PublicationPattern pattern = pattern(publisher, publication.pattern());
            List<Payload> requests = publication.payloads().stream()
                    .map(payload -> label(payload, publisher, pattern))
                    .toList();
            return batches.match(requests, message -> {
                Payload whole = pattern == null ? message : patterns.apply(pattern, schema, message);
                check.fault(schema, whole).ifPresent(fault -> {
                    throw Kind.UNPROCESSABLE.because(fault);
                });
                return whole;
            });
        });
    }

    /** Matches one message from another broker, which has admitted it already. The schema here does not bind it. */
    public Matched matchRelayed(Payload message) {
        return current.holding(schema ->
                batches.match(List.of(message), UnaryOperator.identity()).get(0));
    }

    private @Nullable PublicationPattern pattern(@Nullable Publisher publisher, @Nullable String id) {
        if (id == null) {
            if (publisher != null && publisher.profile().managed()) {
                throw Kind.FORBIDDEN.because("a managed publisher must name one of its patterns, as in ?pattern=ID");
            }
            return null;
        } else if (publisher != null) {
            return publisher.pattern(id);
        }
        String[] parts = id.split("/", 2);
        return publishers
                .named(parts[0])
                .filter(owner -> parts.length == 2)
                .orElseThrow(() -> Kind.NOT_FOUND.because(
                        "there is no pattern '" + id + "'; the administrator names one as PUBLISHER/ID"))
                .pattern(parts[1]);
    }

    private static Payload label(Payload request, @Nullable Publisher publisher, @Nullable PublicationPattern pattern) {
        Map<String, String> headers = new LinkedHashMap<>(request.headers());
        if (publisher != null) {
            Map<String, String> fixed = publisher.profile().headers();
            headers.keySet().removeIf(name -> fixed.containsKey(name.toLowerCase(Locale.ROOT)));
            headers.putAll(fixed);
        }
        Set<String> topics = new LinkedHashSet<>(request.topics());
        if (pattern != null) {
            topics.addAll(pattern.topics());
        }
        return new Payload(request.bytes(), request.charset(), headers, topics);
    }
}
