package dev.tamis.engine.property;

import dev.tamis.engine.oracle.Dice;
import java.util.ArrayList;
import java.util.List;

/**
 * The few names and values that one run's filters and messages share. Few, so that they meet often; drawn afresh for
 * each seed, so that each run goes deep into a different corner.
 *
 * @param numbers how a filter may spell a number
 * @param times texts that read as times
 * @param texts every value, whatever it reads as
 */
record Vocabulary(List<String> names, List<String> numbers, List<String> times, List<String> texts) {
    private static final List<String> NAMES = List.of(
            "a",
            "b",
            "c",
            "A",
            "count",
            "kind",
            "timestamp",
            "interval",
            "escape",
            "now",
            "in",
            "not",
            "this",
            "detail-type",
            "x.y",
            "größe",
            "_1",
            "v-2");
    private static final List<String> NUMBERS = List.of(
            "0",
            "-0.0",
            "1",
            "1.0",
            "2",
            "3",
            "-1",
            "-1.5",
            "0.1",
            "0.3",
            "10",
            "1e1",
            "25",
            "2.5E1",
            "90",
            "91",
            "1769860800",
            "1769857200.5",
            "1769860800000",
            "9007199254740992",
            "9007199254740993",
            "0.10000000000000000001",
            "1e400",
            "1e-400");
    private static final List<String> NEARLY_NUMBERS = List.of(
            " 1 ",
            "\t2\n",
            "+25.",
            ".1",
            "01",
            "1e+1",
            "-0",
            "1,0",
            "1 0",
            "0x1",
            "1d",
            "1e",
            "NaN",
            "INF",
            "Infinity",
            "-",
            ".",
            "٣",
            "");
    private static final List<String> TIMES = List.of(
            "2026-01-31T12:00:00Z",
            "2026-01-31T12:00",
            "2026-01-31T14:00:00+02:00",
            "2026-01-31T07:00:00-0500",
            "2026-01-31T12:00:00.000000001Z",
            "2026-01-31T11:59:59.999Z",
            "2026-01-31T11:00:00",
            "2026-01-31T13:00+01",
            "2026-01-31",
            "2026-02-01T00:00:00+12:00",
            "2026-01-30T12:00:00Z",
            "2026-02-07T12:00:00Z",
            "1969-12-31T23:59:59.5Z",
            "Sat, 31 Jan 2026 12:00:00 GMT",
            "31 Jan 2026 07:00 EST",
            "31 Jan 2026 13:00 CET",
            "31 Jan 2026 18:30 GMT+7",
            "1 Feb 2026",
            "2026-01-31 12:00",
            "2026-01-31 16:00:00+05:00",
            "2026-01-31 12:00:00 +0000 UTC",
            "2026-01-31 04:00 America/Los_Angeles",
            "2026-01-31T13:00:00+01:00[Europe/Paris]",
            "20260131T230000+1100",
            "2026/01/31",
            "January 31, 2026 12:30 AM",
            "Sun, 1 Feb 2026 01:00:00 +1200");
    private static final List<String> NEARLY_TIMES = List.of(
            "2026-02-30", "20260131", "2026-13-01", "12:00", "soon", "01/02/2026 12:00", "2026-01-31 12:00 IST");
    private static final List<String> BOOLEANS = List.of("true", "false", "TRUE", "False", "yes", "1", "null");
    private static final List<String> KINDS = List.of(
            "Art",
            "Art/Prints",
            "Art > Prints",
            "Art /Prints/Old",
            "Art>",
            "Arts",
            "Art Deco",
            "art",
            "Art ",
            "/Art",
            "Prints",
            "");
    private static final List<String> WORDS = List.of(
            "cat",
            "Cat nap",
            "concatenate",
            "cat-nap",
            "the  CAT — nap",
            "cats",
            "napping cats",
            "<p id='>'>cat<b>s</b> &amp; nap</p>",
            "<b>cat</b>",
            "cat¹ nap",
            "CO₂",
            "co2",
            "Cat™",
            "⚠️cat",
            "con\u00ADcat",
            "“Tromsø”",
            "\"tromso\"",
            "Häuser",
            "haus",
            "información",
            "informaciones",
            "informacion",
            "지진이",
            "en",
            "de",
            " cat ",
            "C++ job",
            "c#",
            "don’t",
            "Don't go",
            "Straße 7",
            "STRASSE",
            "Köln",
            "ko\u0308ln",
            "ﬁne",
            "fine",
            "東京タワー",
            "京",
            "a東京b",
            "ΟΔΟΣ",
            "οδος",
            "100%",
            "a_b",
            "a\\b",
            "say \"hi\"",
            "<&>",
            "one\ntwo",
            "😀",
            "\uFFFD",
            "a😀b");

    static final List<String> NETWORKS = List.of(
            "10.0.0.0/8",
            "10.1.2.3",
            "10.1.3.9/23",
            "10.1.2.4/31",
            "0.0.0.0/0",
            "::/0",
            "2001:db8::/33",
            "2001:db8::7",
            "::ffff:10.1.0.0/111");
    private static final List<String> ADDRESSES = List.of(
            "10.1.2.3",
            "10.1.2.5",
            "10.2.0.1",
            "11.0.0.0",
            "::ffff:10.1.2.3",
            "::FFFF:a01:205",
            "2001:DB8::7",
            "2001:db8:8000::",
            "::1",
            "10.1.2",
            "10.1.2.256");

    static Vocabulary draw(Dice dice) {
        List<String> numbers = some(dice, NUMBERS, 4);
        List<String> times = some(dice, TIMES, 4);
        List<List<String>> themes = List.of(
                numbers,
                numbers,
                some(dice, NEARLY_NUMBERS, 4),
                times,
                some(dice, NEARLY_TIMES, 3),
                some(dice, BOOLEANS, 3),
                some(dice, KINDS, 5),
                some(dice, WORDS, 6),
                some(dice, WORDS, 6));
        List<String> texts = new ArrayList<>(numbers.subList(0, 2));
        texts.add(times.get(0));
        some(dice, themes, 3).forEach(texts::addAll);
        texts.addAll(some(dice, ADDRESSES, 2));
        texts.add(dice.pick(NETWORKS));
        return new Vocabulary(some(dice, NAMES, 3), numbers, times, texts);
    }

    private static <T> List<T> some(Dice dice, List<T> all, int count) {
        return dice.shuffled(all).subList(0, count);
    }
}
