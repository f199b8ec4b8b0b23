package dev.tamis.engine.tape;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.paths.LazyDfa;
import dev.tamis.engine.paths.State;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.MessageReader;
import dev.tamis.engine.read.Payload;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Records what comes with a message, as far as paths want it: its headers and topics, and its previous message. */
record Surroundings(Recorder recorder, LazyDfa dfa, Tape tape) {
    void record(Payload message, MessageReader reader) {
        if (message.previous() != null) {
            recordPrevious(message.previous(), reader);
        }
        recordEnvelope(PathOrigin.ENVELOPE, message.headers(), message.topics());
    }

    private void recordPrevious(Payload previous, MessageReader reader) {
        recordEnvelope(PathOrigin.PREVIOUS_ENVELOPE, previous.headers(), Set.of());
        if (dfa.start(PathOrigin.PREVIOUS).matters()) {
            try {
                recorder.recordBody(PathOrigin.PREVIOUS, previous, reader);
            } catch (MalformedInput fault) {
                throw fault.inPrevious();
            }
            tape.text.markValue();
        }
    }

    private void recordEnvelope(PathOrigin origin, Map<String, String> headers, Set<String> topics) {
        State envelope = dfa.start(origin);
        if (!envelope.matters()) {
            return;
        }
        recorder.pushOrigin(origin, envelope, Tape.OBJECT);
        headers.forEach((name, value) -> label(envelope, NodeKind.HEADER, name.toLowerCase(Locale.ROOT), value));
        topics.forEach(topic -> label(envelope, NodeKind.TOPIC, topic, topic));
        recorder.pop();
    }

    private void label(State envelope, NodeKind kind, String name, String value) {
        recorder.leaf(dfa.step(envelope, dfa.labels().of(kind, name)), Tape.SCALAR, value);
    }
}
