package dev.tamis.server.soap;

import dev.tamis.broker.Refusal;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.XmlElement;
import java.time.Instant;

/** Reaches the readers of SOAP requests, which their package keeps to itself. */
public final class SoapChecks {
    private SoapChecks() {}

    /** Reads each part of the request as a lease, a topic and a filter, whatever its name. */
    public static void envelope(byte[] input) {
        try {
            Envelope envelope = Envelope.of(Trees.ofRequest(Payload.of(input)), Protocol.EVENTING_2011);
            for (XmlElement part : envelope.body().stream()
                    .flatMap(request -> request.children().stream())
                    .toList()) {
                Expiration.parse(part.text(), Instant.EPOCH);
                Topics.read(part);
                Filters.fromEnvelope(part, envelope.soap());
            }
        } catch (Fault fault) {
            throw Refusal.Kind.MALFORMED.because(fault.getMessage());
        }
    }
}
