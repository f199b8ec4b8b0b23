package dev.tamis.bench.section;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tamis.Matcher;
import dev.tamis.Message;
import dev.tamis.Subscription;
import dev.tamis.bench.broker.Site;
import dev.tamis.bench.contestant.Floor;
import dev.tamis.bench.contestant.Sink;
import dev.tamis.bench.contestant.Tamis;
import dev.tamis.bench.form.Form;
import dev.tamis.bench.form.Orders;
import dev.tamis.bench.measure.Figure;
import dev.tamis.bench.measure.Program;
import dev.tamis.bench.measure.Stopwatch;
import dev.tamis.bench.report.Row;
import dev.tamis.engine.language.Definition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The forms through each interface that users call, on small and large messages. Each form meets a large message in the
 * library. The command and the broker add the same to any condition, so they get the forms of a group together.
 */
final class Interfaces implements Section {
    private static final int SUBSCRIPTIONS = 10_000;
    private static final int TURNS = 3;
    private static final Duration WARM_UP = Duration.ofMillis(700);
    private static final Duration TURN = Duration.ofMillis(100);
    private static final Duration COMMAND = Duration.ofSeconds(1);
    private static final long MOST_FILE_BYTES = 200 << 20;
    private static final Pattern MATCHING = Pattern.compile("matching: .* in ([\\d.]+) s");
    private static final ObjectMapper JSON = new ObjectMapper();

    @Override
    public String name() {
        return "interfaces";
    }

    @Override
    public List<String> workloads() {
        return List.of("forms");
    }

    @Override
    public List<Row> run(Trial trial) throws Exception {
        var rows = new ArrayList<Row>();
        int size = trial.scale().count(SUBSCRIPTIONS);
        for (String group : Form.groups()) {
            if (trial.wants(group, true)) {
                List<Form> forms = Form.all().stream()
                        .filter(form -> form.group().equals(group))
                        .toList();
                for (Form form : forms) {
                    rows.add(onLargeMessage(trial, form, size));
                }
                rows.addAll(together(trial, forms, size));
            }
        }
        return rows;
    }

    private static Row onLargeMessage(Trial trial, Form form, int size) throws Exception {
        Matcher<Integer> matcher = form.matcher(Form.Constants.LITERALS, size);
        List<byte[]> large = List.of(form.orders().large());
        List<Figure> rates = rates(trial, 0.1, library(matcher, large), floor(large));
        return Row.cost(form.title(), rates.get(0), rates.get(1))
                .in(Row.WORST_FIRST + "time on 2 MB in the library, against the floor");
    }

    private static List<Row> together(Trial trial, List<Form> forms, int size) throws Exception {
        Matcher<Integer> matcher = Matcher.create();
        var batch = new HashMap<Integer, Subscription>();
        var lines = new StringBuilder();
        for (int number = 0; number < size; number++) {
            Form form = forms.get(number % forms.size());
            String text = form.withLiterals(number / forms.size());
            batch.put(number, Tamis.subscription(Definition.of(form.language(), text)));
            String key = form.language().name().toLowerCase(Locale.ROOT);
            lines.append(JSON.writeValueAsString(Map.of("id", "s" + number, key, text)))
                    .append('\n');
        }
        matcher.putAll(batch);
        Orders orders = forms.get(0).orders();
        var rows = new ArrayList<Row>();
        try (var site = new Site();
                Site.Publisher publisher = site.publisher()) {
            site.load(lines.toString());
            Path subscriptions = Files.writeString(site.file("subscriptions.jsonl"), lines);
            for (List<byte[]> messages : List.of(orders.small(), List.of(orders.large()))) {
                String title = String.format(
                        Locale.ROOT, "%s, %,d bytes, ", forms.get(0).group(), messages.get(0).length);
                for (byte[] message : messages) {
                    require(
                            publisher.publish(message)
                                    == matcher.match(Message.of(message)).size(),
                            title + "HTTP");
                }
                List<Figure> rates = rates(
                        trial,
                        1,
                        library(matcher, messages),
                        floor(messages),
                        new Stopwatch(messages, publisher::publish));
                Figure library = rates.get(0);
                rows.add(Row.cost(title + "library against the floor", library, rates.get(1)));
                rows.add(Row.cost(title + "HTTP against the library", rates.get(2), library));
                long wanted = (long)
                        (library.value() * trial.timer().lengthened(COMMAND).toMillis() / 1_000);
                int count = (int) Math.max(1, Math.min(wanted, MOST_FILE_BYTES / messages.get(0).length));
                rows.add(Row.cost(
                        title + "`match` against the library",
                        command(subscriptions, matcher, messages, count),
                        library));
            }
        }
        return rows;
    }

    /** Returns the rate of a fresh process, from its first message to its last. */
    private static Figure command(Path subscriptions, Matcher<Integer> matcher, List<byte[]> messages, int count)
            throws IOException {
        Path file = subscriptions.resolveSibling("messages");
        int[] sizes = messages.stream()
                .mapToInt(message -> matcher.match(Message.of(message)).size())
                .toArray();
        long due = IntStream.range(0, count)
                .mapToLong(i -> sizes[i % sizes.length])
                .sum();
        Orders.write(file, messages, count);
        String output = Program.tamis("match", "--threads=1", "--count", "--stats", "-s", subscriptions, file)
                .run()
                .output();
        var matching = MATCHING.matcher(output);
        require(output.contains("\"matches\":" + due + "}") && matching.find(), output);
        return Figure.once(count / Double.parseDouble(matching.group(1)), "/s");
    }

    private static List<Figure> rates(Trial trial, double share, Stopwatch... watches) throws Exception {
        return Stopwatch.inTurns(
                List.of(watches),
                trial.timer().lengthened(Duration.ofNanos((long) (WARM_UP.toNanos() * share))),
                TURNS,
                trial.timer().lengthened(Duration.ofNanos((long) (TURN.toNanos() * share))));
    }

    private static Stopwatch library(Matcher<Integer> matcher, List<byte[]> messages) {
        return new Stopwatch(messages, message -> matcher.match(Message.of(message)));
    }

    private static Stopwatch floor(List<byte[]> messages) {
        var floor = new Floor();
        var sink = new Sink();
        return new Stopwatch(messages, message -> {
            floor.match(message, sink);
            return sink;
        });
    }

    private static void require(boolean agrees, String what) throws IOException {
        if (!agrees) {
            throw new IOException("not the library's matches: " + what);
        }
    }
}
