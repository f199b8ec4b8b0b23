package dev.tamis.toolkit.extract;

import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.value.Now;
import dev.tamis.engine.value.Value;
import dev.tamis.engine.value.ValueTests;
import java.time.Clock;

/** The verdict of a test on a string value that arrives in pieces. It holds only the text that can still matter. */
final class Reading extends PendingTruth {
    final int depth;

    private final ValueTest test;
    private final int longest;
    private final StringBuilder text = new StringBuilder();

    Reading(Rule.Value value, int depth) {
        this.test = value.test();
        this.longest = value.longest();
        this.depth = depth;
    }

    /** Returns the length past which every text fails the test. */
    static int longest(ValueTest test) {
        return test instanceof ValueTest.TextIn in && in.reading() == TextReading.STRING
                ? in.texts().stream().mapToInt(String::length).max().orElse(0)
                : Integer.MAX_VALUE;
    }

    static boolean passes(ValueTest test, String text) {
        Now now = new Now(Clock.systemUTC());
        return ValueTests.passes(test, Value.ofXml(text, ReadLimits.DEFAULT.numberLength()), now);
    }

    /** Returns the bytes that it holds. */
    long size() {
        return (long) Character.BYTES * text.length();
    }

    void add(char[] characters, int start, int length) {
        if (!isOpen()) {
            return;
        } else if (length > longest - text.length()) {
            conclude(false);
            return;
        }
        text.append(characters, start, length);
        if (test instanceof ValueTest.Substring substring && substring.reading() == TextReading.STRING) {
            int excess = text.length() - substring.part().length();
            if (excess >= 0 && substring.place() == ValueTest.Place.START) {
                end();
            } else if (substring.place() == ValueTest.Place.ANYWHERE && text.indexOf(substring.part()) >= 0) {
                conclude(true);
            } else if (excess > 0) {
                text.delete(0, excess);
            }
        }
    }

    void end() {
        if (isOpen()) {
            conclude(passes(test, text.toString()));
        }
    }

    private void conclude(boolean passes) {
        text.setLength(0);
        decide(Truth.of(passes));
    }
}
