package dev.tamis.system.fronts;

import static dev.tamis.system.fronts.Cast.Holder.ADMINISTRATOR;
import static dev.tamis.system.fronts.Cast.Holder.KEY;
import static dev.tamis.system.fronts.Cast.Holder.MANAGED_PUBLISHER;
import static dev.tamis.system.fronts.Cast.Holder.MANAGED_SUBSCRIBER;
import static dev.tamis.system.fronts.Cast.Holder.OTHER_KEY;
import static dev.tamis.system.fronts.Cast.Holder.OTHER_PUBLISHER;
import static dev.tamis.system.fronts.Cast.Holder.OTHER_SUBSCRIBER;
import static dev.tamis.system.fronts.Cast.Holder.PUBLISHER;
import static dev.tamis.system.fronts.Cast.Holder.SUBSCRIBER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.rmi.Publication;
import dev.tamis.rmi.RefusedException;
import dev.tamis.rmi.RemoteBroker;
import dev.tamis.server.RmiFront;
import dev.tamis.system.fronts.Cast.Holder;
import dev.tamis.system.fronts.Cast.Target;
import java.io.IOException;
import java.io.InputStream;
import java.rmi.RemoteException;
import java.rmi.registry.LocateRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tries every row of tokens.txt with every kind of token. */
class TokensTest extends SiteTest {
    private static final Map<String, String> PROTOCOLS =
            Map.of("e4", "eventing-2004", "e", "eventing-2011", "n", "notification");

    /** Who is let in, besides the administrator. */
    private enum Audience {
        ANYONE(Holder.values()),
        TOKEN(SUBSCRIBER, MANAGED_SUBSCRIBER, OTHER_SUBSCRIBER, PUBLISHER, MANAGED_PUBLISHER, OTHER_PUBLISHER),
        UNMANAGED(SUBSCRIBER, OTHER_SUBSCRIBER, PUBLISHER, MANAGED_PUBLISHER, OTHER_PUBLISHER),
        PUBLISHING(PUBLISHER, MANAGED_PUBLISHER, OTHER_PUBLISHER),
        ITS_PUBLISHER(PUBLISHER, MANAGED_PUBLISHER),
        FREE_PUBLISHER(PUBLISHER),
        READER_OR_KEY(SUBSCRIBER, MANAGED_SUBSCRIBER, KEY),
        READER(SUBSCRIBER, MANAGED_SUBSCRIBER),
        OWNER(SUBSCRIBER),
        ITS_GROUP(Holder.GROUP),
        ADMINISTRATOR;

        private final List<Holder> holders;

        Audience(Holder... holders) {
            this.holders = List.of(holders);
        }
    }

    private record Row(Audience audience, String route, String body, String status) {
        static Row parse(String line) {
            String[] cells =
                    Stream.of((line + "||").split("\\|", -1)).map(String::strip).toArray(String[]::new);
            Audience audience =
                    Audience.valueOf(cells[0].toUpperCase(Locale.ROOT).replace('-', '_'));
            return new Row(audience, cells[1], cells[2], cells[3].isEmpty() ? "2xx" : cells[3]);
        }

        boolean admits(Holder holder) {
            return holder == ADMINISTRATOR || audience.holders.contains(holder);
        }

        String expected(Holder holder) {
            boolean known = holder.hasWorkingToken() || (holder == OTHER_KEY && audience == Audience.READER_OR_KEY);
            return admits(holder) ? status : known ? "403" : "401";
        }

        boolean usesSomethingUp() {
            return (route + " " + body)
                    .matches("DELETE .*\\{name}.*|.*}/token |RMI delete.*|.*Unsubscribe.*|.*\"(scope|topic)\".*");
        }

        /** Returns the prefix of a SOAP operation's element. */
        String prefix() {
            return body.isEmpty() ? "n" : body.substring(1, body.indexOf(':'));
        }
    }

    @Test
    void everyOperationHasARow() throws IOException {
        List<String> operations = new ArrayList<>();
        String paths = get("/openapi.yaml").split("\npaths:", 2)[1].split("\n\\w", 2)[0];
        String path = "";
        for (String line : paths.lines().toList()) {
            if (line.matches("  \\S+:")) {
                path = line.substring(2, line.length() - 1);
            } else if (line.matches("    (get|put|post|patch|delete|head):.*")) {
                operations.add(line.strip().split(":")[0].toUpperCase(Locale.ROOT) + " " + path);
            }
        }
        Stream.of(RemoteBroker.class.getMethods()).forEach(method -> operations.add("RMI " + method.getName()));
        PROTOCOLS.forEach((prefix, protocol) -> Pattern.compile("wsdl:input message='tns:(\\w+)'")
                .matcher(get("/soap/" + protocol))
                .results()
                .forEach(input -> operations.add(prefix + ":" + input.group(1))));

        assertThat(operations).contains("GET /healthz", "DELETE /v1/subscribers/{name}", "RMI pull", "n:Notify");
        for (Row row : rows()) {
            operations.remove(row.route().split("\\?")[0]);
            operations.remove(row.body().replaceAll("^<|/?>.*", ""));
        }
        assertThat(operations).as("operations without a row in tokens.txt").isEmpty();
    }

    @Test
    void eachTokenOpensExactlyWhatItShould() throws Exception {
        Cast cast = new Cast(site);
        site.publish("{}");
        List<String> wrong = new ArrayList<>();
        try (RmiFront front = RmiFront.start(site.broker, "127.0.0.1", 0, 1 << 20, null)) {
            RemoteBroker remote = (RemoteBroker)
                    LocateRegistry.getRegistry("127.0.0.1", front.port()).lookup(RemoteBroker.NAME);
            for (Row row : rows()) {
                for (Holder holder : Holder.values()) {
                    int status =
                            row.route().startsWith("RMI ") ? call(remote, row, cast, holder) : send(row, cast, holder);
                    String got = status / 100 == 2 ? "2xx" : Integer.toString(status);
                    if (!got.equals(row.expected(holder))) {
                        wrong.add("%s %s: %s got %s, not %s"
                                .formatted(row.route(), row.body(), holder, got, row.expected(holder)));
                    }
                    if (got.equals("2xx") && row.usesSomethingUp()) {
                        cast.renew();
                    }
                }
            }
        }
        assertThat(wrong).isEmpty();
    }

    private int send(Row row, Cast cast, Holder holder) {
        Target target = cast.target(holder);
        boolean soap = row.route().contains("/soap/");
        UnaryOperator<String> fill = text -> text.replace("$NAME", target.name())
                .replace("$PATTERN", pattern(target, holder))
                .replace("$SINK", site.sink("/sink"));
        String route = fill.apply(row.route())
                .replace("{name}", target.name())
                .replace("deliveries/{id}", "deliveries/webhook")
                .replace("keys/{id}", "keys/" + target.keyId())
                .replace("{id}", soap ? target.soapId() : "1")
                .replace("{protocol}", soap ? PROTOCOLS.get(row.prefix()) : "")
                .replace("{mode}", "webhook")
                .replace("{key}", "1-0");
        String body = fill.apply(soap && !row.body().isEmpty() ? Soap.envelope("", row.body()) : row.body());
        String type = body.contains("specversion") ? "application/cloudevents+json" : "text/plain";
        return holder.isInQuery()
                ? site.status(null, route + (route.contains("?") ? "&" : "?") + "key=" + cast.token(holder), body, type)
                : site.status(cast.token(holder), route, body, type);
    }

    private static int call(RemoteBroker remote, Row row, Cast cast, Holder holder) throws RemoteException {
        String token = holder == Holder.TOKEN_AS_KEY ? null : cast.token(holder);
        String name = cast.target(holder).name();
        try {
            switch (row.route().substring("RMI ".length())) {
                case "publish" ->
                    remote.publish(
                            token,
                            Publication.of("{}".getBytes(UTF_8)).withPattern(pattern(cast.target(holder), holder)));
                case "putSubscription" -> remote.putSubscription(token, name, "1", "{\"filter\":\"TRUE\"}");
                case "deleteSubscription" -> remote.deleteSubscription(token, name, "1");
                case "putPattern" -> remote.putPattern(token, name, "1", "{}");
                case "deletePattern" -> remote.deletePattern(token, name, "1");
                case "pull" -> remote.pull(token, name, null, 1);
                case "receive" -> remote.receive(token, name, null, 1, 1);
                case "acknowledge" -> remote.acknowledge(token, name, "0");
                default -> throw new AssertionError("this test cannot make the call " + row.route());
            }
            return 200;
        } catch (RefusedException refusal) {
            return refusal.status();
        }
    }

    private static String pattern(Target target, Holder holder) {
        return holder == ADMINISTRATOR ? target.name() + "/1" : "1";
    }

    private String get(String path) {
        return site.send(null, "GET " + path, new byte[0]).body();
    }

    private static List<Row> rows() throws IOException {
        try (InputStream table = TokensTest.class.getResourceAsStream("tokens.txt")) {
            return new String(table.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .map(Row::parse)
                    .toList();
        }
    }
}
