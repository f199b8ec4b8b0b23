package dev.tamis.broker.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.EnumNamingStrategies;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.std.FromStringDeserializer;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.tamis.broker.Notification;
import dev.tamis.broker.Origin;
import dev.tamis.broker.StoredMessage;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Binds JSON to records. Components are written in their order, enums in lower case, and times to the millisecond. A
 * message or a notification among them is written by {@link MessageJson}, and so still streams.
 *
 * <p>Databind takes long to load, so what a start or a short command needs uses {@link Json} alone.
 */
public final class Binding {
    static final ObjectMapper MAPPER = JsonMapper.builder(Json.FACTORY.copy())
            .enumNamingStrategy(EnumNamingStrategies.SNAKE_CASE)
            .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .addModule(new SimpleModule()
                    .addDeserializer(Instant.class, new TimeReader())
                    .addSerializer(Instant.class, writing((json, time) -> json.writeString(MessageJson.time(time))))
                    .addSerializer(Origin.class, writing(MessageJson::writeOrigin))
                    .addSerializer(StoredMessage.class, Binding.<StoredMessage>writing(MessageJson::write))
                    .addSerializer(Notification.class, Binding.<Notification>writing(MessageJson::write)))
            .build();

    private interface Writer<T> {
        void write(JsonGenerator json, T value) throws IOException;
    }

    private Binding() {}

    /** Loads databind, so that no request has to wait for that. */
    public static void load() {
        record Sample(Patch<Map<String, String>> headers) {}
        Json.bytes(of(Requests.read(new byte[0], Sample.class)));
    }

    /** Returns the JSON of a record, or of a map, list or plain value. */
    public static Json.Content of(Object value) {
        return json -> MAPPER.writeValue(json, value);
    }

    /** Reads another program's answer, in which unknown keys are ignored. Users' JSON is for {@link Requests}. */
    public static <T extends Record> @Nullable T read(String json, Class<T> type) throws IOException {
        ObjectReader reader = MAPPER.readerFor(type).withAttribute(Verbatim.SOURCE, json);
        try (JsonParser parser = reader.createParser(json.toCharArray())) {
            return reader.readValue(parser);
        }
    }

    private static <T> JsonSerializer<T> writing(Writer<T> writer) {
        return new JsonSerializer<>() {
            @Override
            public void serialize(T value, JsonGenerator json, SerializerProvider provider) throws IOException {
                writer.write(json, value);
            }
        };
    }

    /** Writes a string that holds a subscription's result as the JSON that it is. A long one streams. */
    public static final class Result extends JsonSerializer<String> {
        @Override
        public void serialize(String result, JsonGenerator json, SerializerProvider provider) throws IOException {
            MessageJson.writeResult(json, result);
        }
    }

    private static final class TimeReader extends FromStringDeserializer<Instant> {
        TimeReader() {
            super(Instant.class);
        }

        @Override
        protected Instant _deserialize(String text, DeserializationContext context) {
            return Instant.parse(text);
        }
    }
}
