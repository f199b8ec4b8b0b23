package dev.tamis.engine.value;

import dev.tamis.engine.condition.Comparison.Reading;
import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.TextForm;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.geo.Area;
import dev.tamis.engine.read.EventView;
import dev.tamis.engine.words.Html;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One value, which works out each of its readings once, when first asked. It belongs to one thread. */
public final class Value {
    private static final int DECIMAL = 1;
    private static final int TIME = 2;
    private static final int DOUBLE = 4;
    private static final int AREA = 8;
    private static final int PLAIN_SCALE = 1_000;

    /** Both are null for a number that was worked out, until its text is asked for. */
    private final @Nullable String string;

    private @Nullable String text;
    private final int maxNumberLength;
    private int known;
    private Reading written = Reading.INFERRED;
    private Sort sort = Sort.UNTYPED;
    private @Nullable Area area;
    private boolean isDouble;
    private double asDouble;
    private @Nullable BigDecimal decimal;
    private @Nullable BigDecimal time;
    private @Nullable String @Nullable [] recased;

    /** What a value says of itself, which counts only in an equality where neither side names a reading. */
    enum Sort {
        UNTYPED,
        /** A JSON string, which is no number to another of its sort. */
        STRING,
        /** What a function has made as text, which is no number to anything. */
        TEXT,
        /** An {@code xs:double}, which is only ever read as one. */
        DOUBLE,
        /** What a cast of XPath gives for a text that is certainly not of its type. */
        INVALID,
        /** What a function of XPath gives where it may raise an error, or is not sure of Saxon's answer. */
        UNDECIDED
    }

    private Value(@Nullable String string, @Nullable String text, int maxNumberLength) {
        this.string = string;
        this.text = text;
        this.maxNumberLength = maxNumberLength;
    }

    /** Returns a value that is its text as written. */
    public static Value of(String text, int maxNumberLength) {
        return new Value(text, text, maxNumberLength);
    }

    public static Value ofJsonString(String text, int maxNumberLength) {
        return of(text, maxNumberLength).as(Sort.STRING);
    }

    /** Returns an XML value, which the filter language trims and XPath does not. */
    public static Value ofXml(String string, int maxNumberLength) {
        return new Value(string, Texts.trim(string), maxNumberLength);
    }

    public static Value of(BigDecimal number) {
        Value value = new Value(null, null, 0);
        value.decimal = number;
        value.known = DECIMAL;
        return value;
    }

    static Value ofDouble(double number) {
        Value value = of("", 0).as(Sort.DOUBLE);
        value.asDouble = number;
        value.isDouble = true;
        value.known = DOUBLE;
        return value;
    }

    /** Returns an area that has been read already, and is only ever read as one. */
    public static Value of(Area area) {
        Value value = of("", 0);
        value.area = area;
        value.known = AREA;
        return value;
    }

    /** Returns a time, which is only ever read as one. */
    public static Value ofTime(BigDecimal millis) {
        Value value = of("", 0);
        value.time = millis;
        value.known = TIME;
        return value;
    }

    /** Returns a variable's values, each as if it were a literal. */
    public static List<Value> ofVariable(List<Object> variable, int maxNumberLength) {
        List<Value> values = new ArrayList<>(variable.size());
        for (Object given : variable) {
            Value value = given instanceof BigDecimal number ? of(number) : of(given.toString(), maxNumberLength);
            value.written = given instanceof String
                    ? Reading.TEXT
                    : given instanceof Boolean ? Reading.BOOLEAN : Reading.NUMBER;
            values.add(value);
        }
        return values;
    }

    /** Returns a value with other text, under the same limit. */
    public Value withText(String other) {
        return of(other, Math.max(maxNumberLength, decimal == null ? 0 : other.length()))
                .as(Sort.TEXT);
    }

    public String text(TextForm form) {
        return form instanceof TextReading reading ? text(reading) : ((TextForm.Nodes) form).pathOf(text());
    }

    public String text(TextReading reading) {
        return switch (reading) {
            case STRING -> string == null ? text() : string;
            case TEXT -> text();
            case NORMALIZED -> recased(reading, Texts::normalizeSpace);
            case LOWER -> recased(reading, plain -> plain.toLowerCase(Locale.ROOT));
            case UPPER -> recased(reading, plain -> plain.toUpperCase(Locale.ROOT));
            case CASELESS -> recased(reading, Texts::caseless);
            case PROSE -> recased(reading, Html::text);
            case CASELESS_PROSE -> recased(reading, html -> Texts.caseless(Html.text(html)));
            case DATE -> recased(reading, Times::byDate);
            case IP -> recased(reading, IpAddresses::inFilter);
            case ADDRESS -> recased(reading, Value::address);
        };
    }

    public @Nullable BigDecimal decimal() {
        if ((known & DECIMAL) == 0) {
            known |= DECIMAL;
            decimal = Decimals.parse(text(), maxNumberLength);
        }
        return decimal;
    }

    /** Returns the {@linkplain Decimals#key key} of the number, or NaN if this is none. */
    public double decimalKey() {
        double plain = text == null || text.length() > maxNumberLength ? Double.NaN : Decimals.plain(text);
        return Double.isNaN(plain) ? keyOf(decimal()) : plain;
    }

    /** Returns milliseconds since 1970, or null if this is no time. */
    public @Nullable BigDecimal time() {
        if ((known & TIME) == 0) {
            known |= TIME;
            time = Times.parse(text());
        }
        return time;
    }

    public @Nullable BigDecimal quantity(NumberReading reading, Now now) {
        return switch (reading) {
            case DECIMAL -> decimal();
            case TIME -> time();
            case TIME_FROM_NOW -> since(now, time());
            case EPOCH_FROM_NOW -> since(now, secondsAsMillis());
            case EPOCH_MS_FROM_NOW -> since(now, decimal());
        };
    }

    /** Returns the {@linkplain Decimals#key key} of the quantity, or NaN if there is none. */
    public double key(NumberReading reading, Now now) {
        return reading == NumberReading.DECIMAL ? decimalKey() : keyOf(quantity(reading, now));
    }

    /** Returns whether the value casts to an {@code xs:double}, as {@code NaN} does. */
    public boolean isDouble() {
        asDouble();
        return isDouble;
    }

    /** Returns the value cast to an {@code xs:double}, or NaN if it cannot be. */
    public double asDouble() {
        if ((known & DOUBLE) == 0) {
            known |= DOUBLE;
            asDouble = castToDouble();
            isDouble = !Double.isNaN(asDouble) || text().equals("NaN");
        }
        return asDouble;
    }

    /** Returns the area that the text describes, or null. */
    public @Nullable Area area() {
        if ((known & AREA) == 0) {
            known |= AREA;
            area = Area.parse(text());
        }
        return area;
    }

    Sort sort() {
        return sort;
    }

    Value as(Sort other) {
        sort = other;
        return this;
    }

    /** Returns the reading that it imposes on the other side: none, unless it comes from a variable. */
    Reading imposes(Relation relation) {
        if (written == Reading.TEXT && relation != Relation.EQUAL && decimal() != null) {
            return Reading.NUMBER;
        }
        return written == Reading.TEXT && relation != Relation.EQUAL ? Times.readingOfBound(text()) : written;
    }

    @Nullable
    BigDecimal secondsAsMillis() {
        BigDecimal seconds = decimal();
        return seconds == null ? null : seconds.scaleByPowerOfTen(3);
    }

    private static @Nullable BigDecimal since(Now now, @Nullable BigDecimal millis) {
        return millis == null ? null : millis.subtract(now.millis(), Operations.WIDE);
    }

    private String text() {
        if (text == null) {
            BigDecimal number = Objects.requireNonNull(decimal);
            text = Math.abs(number.scale()) < PLAIN_SCALE ? number.toPlainString() : number.toString();
        }
        return text;
    }

    private double castToDouble() {
        double plain = Decimals.plain(text());
        if (!Double.isNaN(plain)) {
            return plain;
        }
        if (text().isEmpty() || text().charAt(0) > 'I') {
            return Double.NaN;
        }
        return switch (text()) {
            case "INF", "+INF" -> Double.POSITIVE_INFINITY;
            case "-INF" -> Double.NEGATIVE_INFINITY;
            default -> Decimals.isNumeral(text()) ? Double.parseDouble(text()) : Double.NaN;
        };
    }

    private String recased(TextReading reading, UnaryOperator<String> recase) {
        if (recased == null) {
            recased = new String[TextReading.values().length];
        }
        String result = recased[reading.ordinal()];
        if (result == null) {
            result = recase.apply(text());
            recased[reading.ordinal()] = result;
        }
        return result;
    }

    private static String address(String value) {
        return IpAddresses.canonical(Objects.requireNonNullElse(EventView.unquoted(value), ""));
    }

    private static double keyOf(@Nullable BigDecimal quantity) {
        return quantity == null ? Double.NaN : Decimals.key(quantity);
    }
}
