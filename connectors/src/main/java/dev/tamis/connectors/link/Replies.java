package dev.tamis.connectors.link;

import dev.tamis.broker.json.Binding;
import java.io.IOException;
import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;

/** Reads JSON from upstream, which may turn out not to be a broker. */
final class Replies {
    private Replies() {}

    static <T extends Record> T read(String json, Class<T> type) throws ProtocolException {
        try {
            return required(Binding.read(json, type));
        } catch (IOException malformed) {
            throw foreign();
        }
    }

    static <T> T required(@Nullable T value) throws ProtocolException {
        if (value == null) {
            throw foreign();
        }
        return value;
    }

    private static ProtocolException foreign() {
        return new ProtocolException("the answer is not a Tamis broker's");
    }
}
