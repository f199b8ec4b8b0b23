package dev.tamis.system.faults;

import static java.util.stream.Collectors.joining;

import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Makes conditions, contexts, imports and messages that take far more memory or time than their size suggests. */
record Glutton(Random random) {
    /** Returns a subscription's JSON, without its braces. Each has a part that {@link #probe} matches. */
    String subscription(int serial) {
        String own = "probe = " + serial + " OR ";
        return switch (random.nextInt(11)) {
            case 0 -> filter(own + "t MATCHES '" + serial + "[a-z]{1000}".repeat(between(1, 190)) + "'");
            case 1 ->
                filter(own + join(between(1, 200), n -> "t MATCHES '" + n + "(a{90}){" + serial % 90 + "}'", " OR "));
            case 2 -> filter(own + join(8, n -> "f" + serial + "x" + n + " IN $v", " OR "));
            case 3 -> filter(own + "t MATCHES $r" + random.nextInt(50) + " OR t CONTAINS $v");
            case 4 -> filter(own + "f IN (" + join(between(1, 80_000), n -> "'" + serial + "." + n + "'", ",") + ")");
            case 5 -> filter(own + join(between(1, 20_000), n -> "p" + serial + ".q" + n + " > " + n, " OR "));
            case 6 -> filter(own + "count(v) = 7 OR t CONTAINS 'a b' OR v = " + serial);
            case 7 -> filter(own + "t LIKE '" + ("%" + serial + "_").repeat(between(1, 100_000)) + "'");
            case 8 -> filter("probe = " + serial + " OR k = 'big'") + ",\"select\":[\"t\",\"v\"]";
            case 9 ->
                filter(own + "f IN $own") + ",\"params\":{\"own\":["
                        + join(between(1, 60_000), n -> serial + "." + n, ",") + "]}";
            default -> filter(own + join(between(1, 8_000), n -> "(a + " + n + " > b * " + serial + ")", " AND "));
        };
    }

    /** Returns a subscription to XML that needs much of a message. */
    String xmlSubscription() {
        String[] all = {"//*[count(*) = 7]", "/r[contains(., 'x')]", "//i[. = 'x'][@n]", "sum(//@n ! number(.)) < 0"};
        return random.nextInt(5) == 0 ? "\"xquery\":\"/r\"" : "\"xpath\":\"" + all[random.nextInt(all.length)] + "\"";
    }

    /** Returns a message that matches the subscription of that serial number. */
    static String probe(int serial) {
        return "{\"probe\":" + serial + "}";
    }

    String context(boolean withinQuota) {
        return switch (random.nextInt(3)) {
            case 0 -> "{\"v\":[" + join(withinQuota ? 2_500 : between(1, 900_000), Integer::toString, ",") + "]}";
            case 1 ->
                "{" + join(50, n -> "\"r" + n + "\":\"" + n + "((a{99}){99}){" + between(1, 9) + "}\"", ",") + "}";
            default -> "{\"r1\":\"(?i)[\\\\x{80}-\\\\x{FFFF}]\",\"n\":" + random.nextInt() + "}";
        };
    }

    /** Returns lines whose subscriptions have the serial numbers from this one on. */
    String importOf(int first, int count) {
        boolean apart = random.nextBoolean();
        return join(
                count,
                n -> "{\"subscriber\":\"" + (apart ? "bulk" + (first + n) : "bulk") + "\",\"id\":\"s" + (first + n)
                        + "\"," + filter("probe = " + (first + n)) + "}",
                "\n");
    }

    /** Returns a message of up to 30 MB, with the member {@code k} at its end. */
    String largeMessage() {
        int bytes = random.nextInt(3) == 0 ? between(20 << 20, 30 << 20) : between(1 << 20, 12 << 20);
        return switch (random.nextInt(6)) {
            case 0 -> "{\"v\":[" + "1,".repeat(bytes / 2) + "1],\"k\":\"big\"}";
            case 1 -> "{\"t\":\"" + "A b ".repeat(bytes / 4) + "\",\"k\":\"big\"}";
            case 2 -> "{\"t\":[" + "{\"x\":\"some words\"},".repeat(bytes / 20) + "{}],\"k\":\"big\"}";
            case 3 -> "<r>" + "<i n='1'>a</i>".repeat(bytes / 14) + "<k>big</k></r>";
            case 4 -> "<r><t>" + "A b ".repeat(bytes / 4) + "</t><k>big</k></r>";
            default -> "<r>" + "<v/>".repeat(bytes / 4) + "<k>big</k></r>";
        };
    }

    /** Favours neither end, by magnitude. */
    int between(int least, int most) {
        return (int) Math.round(least * Math.pow((double) most / least, Math.sqrt(random.nextDouble())));
    }

    private static String filter(String text) {
        return "\"filter\":\"" + text + "\"";
    }

    private static String join(int count, IntFunction<String> part, String between) {
        return IntStream.range(0, count).mapToObj(part).collect(joining(between));
    }
}
