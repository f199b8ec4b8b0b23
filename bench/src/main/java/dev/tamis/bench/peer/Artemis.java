package dev.tamis.bench.peer;

import dev.tamis.bench.contestant.Contestant;
import dev.tamis.bench.contestant.FlatForm;
import dev.tamis.bench.contestant.FlatForm.Row;
import dev.tamis.bench.contestant.Sink;
import dev.tamis.bench.input.Input;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.selector.filter.BooleanExpression;
import org.apache.activemq.artemis.selector.filter.FilterException;
import org.apache.activemq.artemis.selector.filter.Filterable;
import org.apache.activemq.artemis.selector.impl.SelectorParser;
import org.jspecify.annotations.Nullable;

/** JMS selectors, evaluated one by one as a broker does for the subscribers of a topic. */
final class Artemis implements Contestant {
    private record Properties(Map<SimpleString, Object> values) implements Filterable {
        @Override
        public <T> @Nullable T getBodyAs(Class<T> type) {
            return null;
        }

        @Override
        public @Nullable Object getProperty(SimpleString name) {
            return values.get(name);
        }

        @Override
        public @Nullable Object getLocalConnectionId() {
            return null;
        }
    }

    private final FlatForm form;
    private final BooleanExpression[] selectors;

    Artemis(Input input) throws FilterException {
        form = FlatForm.of(input).orElseThrow();
        selectors = new BooleanExpression[input.size()];
        for (int i = 0; i < selectors.length; i++) {
            selectors[i] = SelectorParser.parse(form.selector(i));
        }
    }

    @Override
    public void match(byte[] message, Sink sink) throws IOException, FilterException {
        Row row = form.read(message);
        var properties = new Properties(new HashMap<>());
        for (int i = 0; i < row.texts().length; i++) {
            properties.values().put(SimpleString.of(form.texts().get(i)), row.texts()[i]);
        }
        for (int i = 0; i < row.numbers().length; i++) {
            properties.values().put(SimpleString.of(form.numbers().get(i)), row.numbers()[i]);
        }
        for (int i = 0; i < selectors.length; i++) {
            if (selectors[i].matches(properties)) {
                sink.add(i);
            }
        }
    }

    @Override
    public String description() {
        return "each selector in turn, with no broker around them";
    }
}
