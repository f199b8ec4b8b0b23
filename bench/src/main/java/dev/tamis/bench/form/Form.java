package dev.tamis.bench.form;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tamis.Matcher;
import dev.tamis.Subscription;
import dev.tamis.bench.contestant.Tamis;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One way to write a condition, as {@code forms.txt} has it, from which any number of different ones are made. */
public record Form(String group, Language language, String text) {
    private static final Pattern CONSTANT = Pattern.compile("«([^»]*)»");
    private static final Pattern HEADING = Pattern.compile("\\[(\\w+) (\\w+)]");
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    /** How a condition comes by its constants. */
    public enum Constants {
        LITERALS,
        PARAMETERS,
        CONTEXT
    }

    public static List<Form> all() {
        try (InputStream file = Objects.requireNonNull(Form.class.getResourceAsStream("forms.txt"))) {
            var forms = new ArrayList<Form>();
            var heading = HEADING.matcher("");
            for (String line : new String(file.readAllBytes(), UTF_8).lines().toList()) {
                if (HEADING.matcher(line).matches()) {
                    heading.reset(line).matches();
                } else if (!line.isEmpty() && !line.startsWith("#")) {
                    forms.add(new Form(
                            heading.group(1), Language.valueOf(heading.group(2).toUpperCase(Locale.ROOT)), line));
                }
            }
            return forms;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static List<String> groups() {
        return all().stream().map(Form::group).distinct().toList();
    }

    public List<Constants> ways() {
        return CONSTANT.matcher(text).find() ? List.of(Constants.values()) : List.of(Constants.LITERALS);
    }

    public Orders orders() {
        return language == Language.XPATH || language == Language.XQUERY ? Orders.XML : Orders.JSON;
    }

    /** Returns the form as a table shows it. */
    public String title() {
        return "`" + text.replaceAll("[«»]|\\$\\{(\\w+)}", "$1").replace("|", "\\|") + "`";
    }

    public String withLiterals(int number) {
        return written(number, Form::literal);
    }

    /** Returns a matcher of the first so many subscriptions, each under its number. */
    public Matcher<Integer> matcher(Constants constants, int size) {
        Matcher<Integer> matcher = Matcher.create();
        var batch = new HashMap<Integer, Subscription>();
        for (int number = 0; number < size; number++) {
            var values = new HashMap<String, Object>();
            String condition = constants == Constants.LITERALS
                    ? withLiterals(number)
                    : written(number, value -> variable(value, values));
            Subscription subscription = Tamis.subscription(Definition.of(language, condition));
            if (constants == Constants.CONTEXT) {
                matcher.updateContext("u" + number, values);
                subscription = subscription.withSubscriber("u" + number);
            } else {
                for (Map.Entry<String, Object> value : values.entrySet()) {
                    subscription = subscription.withParam(value.getKey(), value.getValue());
                }
            }
            batch.put(number, subscription);
            if (batch.size() == Tamis.BATCH || number == size - 1) {
                matcher.putAll(batch);
                batch.clear();
            }
        }
        return matcher;
    }

    private String written(int number, Function<Object, String> spelling) {
        return CONSTANT.matcher(Marks.fill(text, number))
                .replaceAll(
                        constant -> java.util.regex.Matcher.quoteReplacement(spelling.apply(read(constant.group(1)))));
    }

    private static Object read(String json) {
        try {
            return JSON.readValue(json, Object.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String variable(Object value, Map<String, Object> values) {
        String name = "v" + values.size();
        values.put(name, value);
        return "$" + name;
    }

    private static String literal(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(Form::literal).collect(Collectors.joining(", ", "(", ")"));
        }
        return value instanceof String ? "'" + value + "'" : value.toString();
    }
}
