package dev.tamis.bench.contestant;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.tamis.bench.input.Input;
import dev.tamis.workloads.Auction;
import dev.tamis.workloads.Ranges;
import dev.tamis.workloads.Ticker;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A workload of flat conjunctions, laid out as a table for those who want fields rather than documents. A category
 * becomes one text field for each level, and a price a whole number.
 *
 * @param subscriptions gives a subscription by its number
 */
public record FlatForm(
        List<String> texts, List<String> numbers, IntFunction<Conjunction> subscriptions, Reader reader) {
    private static final JsonFactory JSON = new JsonFactory();

    /** The text field at this position has this value. */
    public record Equal(int field, String value) {}

    /** The number field at this position lies in a closed range, which is open-ended at an extreme of {@code int}. */
    public record Within(int field, int low, int high) {
        public boolean hasLow() {
            return low != Integer.MIN_VALUE;
        }

        public boolean hasHigh() {
            return high != Integer.MAX_VALUE;
        }
    }

    public record Conjunction(List<Equal> equalities, List<Within> ranges) {}

    /** The fields of one message, by position. */
    @SuppressWarnings("ArrayRecordComponent") // A carrier: never compared.
    public record Row(String[] texts, int[] numbers) {}

    /** Puts the value at which the parser stands into the row, if the field is wanted. */
    public interface Reader {
        void read(String field, JsonParser value, Row row) throws IOException;
    }

    public static Optional<FlatForm> of(Input input) {
        if (input.generator() instanceof Auction auction) {
            return Optional.of(new FlatForm(
                    List.of("publisher", "level1", "level2", "level3"),
                    List.of("price"),
                    number -> conjunction(auction.wish(number)),
                    FlatForm::readItem));
        } else if (input.generator() instanceof Ticker ticker) {
            return Optional.of(new FlatForm(
                    List.of("symbol"),
                    List.of("cents"),
                    number -> conjunction(ticker.alarm(number)),
                    FlatForm::readQuote));
        } else if (input.generator() instanceof Ranges ranges) {
            return Optional.of(new FlatForm(
                    List.of(),
                    Ranges.ATTRIBUTES,
                    number -> conjunction(ranges.ranges(number)),
                    (field, value, row) -> row.numbers()[Ranges.ATTRIBUTES.indexOf(field)] = value.getIntValue()));
        }
        return Optional.empty();
    }

    public Conjunction subscription(int number) {
        return subscriptions.apply(number);
    }

    /** Returns a subscription as a selector of JMS. */
    public String selector(int number) {
        Conjunction subscription = subscription(number);
        var selector = new StringJoiner(" AND ");
        subscription
                .equalities()
                .forEach(equal -> selector.add(texts.get(equal.field()) + " = '" + equal.value() + "'"));
        for (Within range : subscription.ranges()) {
            if (range.hasLow()) {
                selector.add(numbers.get(range.field()) + " >= " + range.low());
            }
            if (range.hasHigh()) {
                selector.add(numbers.get(range.field()) + " <= " + range.high());
            }
        }
        return selector.toString();
    }

    public Row read(byte[] message) throws IOException {
        var row = new Row(new String[texts.size()], new int[numbers.size()]);
        try (JsonParser parser = JSON.createParser(message)) {
            parser.nextToken();
            for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
                parser.nextToken();
                reader.read(field, parser, row);
            }
        }
        return row;
    }

    private static Conjunction conjunction(Auction.Wish wish) {
        return new Conjunction(
                List.of(new Equal(0, wish.publisher()), new Equal(wish.depth(), wish.category())),
                beyond(wish.below(), wish.price()));
    }

    private static Conjunction conjunction(Ticker.Alarm alarm) {
        return new Conjunction(List.of(new Equal(0, alarm.symbol())), beyond(alarm.below(), alarm.cents()));
    }

    private static Conjunction conjunction(List<Ranges.Range> ranges) {
        return new Conjunction(
                List.of(),
                IntStream.range(0, ranges.size())
                        .mapToObj(i ->
                                new Within(i, ranges.get(i).low(), ranges.get(i).high()))
                        .toList());
    }

    private static List<Within> beyond(boolean below, int limit) {
        return List.of(
                below ? new Within(0, Integer.MIN_VALUE, limit - 1) : new Within(0, limit + 1, Integer.MAX_VALUE));
    }

    private static void readItem(String field, JsonParser value, Row row) throws IOException {
        switch (field) {
            case "publisher" -> row.texts()[0] = value.getText();
            case "price" -> row.numbers()[0] = value.getIntValue();
            case "category" -> {
                String leaf = value.getText();
                row.texts()[1] = leaf.substring(0, leaf.indexOf('/'));
                row.texts()[2] = leaf.substring(0, leaf.lastIndexOf('/'));
                row.texts()[3] = leaf;
            }
            default -> {}
        }
    }

    private static void readQuote(String field, JsonParser value, Row row) throws IOException {
        switch (field) {
            case "symbol" -> row.texts()[0] = value.getText();
            case "price" -> row.numbers()[0] = (int) Math.round(value.getDoubleValue() * 100);
            default -> {}
        }
    }
}
