package dev.tamis.broker.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.deser.ContextualDeserializer;
import com.fasterxml.jackson.databind.deser.std.StdDeserializer;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A key of a PUT. One that is left out keeps what is stored, and {@code null} clears it. */
@JsonDeserialize(using = Patch.Reader.class)
public record Patch<T>(boolean given, @Nullable T value) {
    public @Nullable T applyTo(@Nullable T stored) {
        return given ? value : stored;
    }

    /** Does the same where clearing leaves a value. */
    public T applyTo(T stored, T cleared) {
        return value != null ? value : given ? cleared : stored;
    }

    public <U> Patch<U> map(Function<T, U> reading) {
        return new Patch<>(given, value == null ? null : reading.apply(value));
    }

    static final class Reader extends StdDeserializer<Patch<?>> implements ContextualDeserializer {
        Reader() {
            super(Patch.class);
        }

        private Reader(JavaType patch) {
            super(patch);
        }

        @Override
        public JsonDeserializer<?> createContextual(DeserializationContext context, BeanProperty property) {
            return new Reader(context.getContextualType());
        }

        @Override
        public Patch<?> deserialize(JsonParser json, DeserializationContext context) throws IOException {
            return new Patch<>(true, context.readValue(json, getValueType().containedType(0)));
        }

        @Override
        public Patch<?> getNullValue(DeserializationContext context) {
            return new Patch<>(true, null);
        }

        @Override
        public Patch<?> getAbsentValue(DeserializationContext context) {
            return new Patch<>(false, null);
        }
    }
}
