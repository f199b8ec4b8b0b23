package dev.tamis.cli;

import dev.tamis.cli.shell.Screen;
import dev.tamis.engine.read.MalformedInput;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** The answers to a run of tasks, held until it is their turn to be shown. One thread uses it at a time. */
final class Answers {
    private record Remark(int afterBytes, String line) {}

    private final Tally tally = new Tally();
    private final List<Remark> remarks = new ArrayList<>();
    private byte[] output = new byte[1024];
    private int length;
    private long remarkCharacters;

    Tally tally() {
        return tally;
    }

    /** Returns roughly how many bytes are held. */
    long size() {
        return length + remarkCharacters;
    }

    /** Answers a task. The answerer throws {@link MalformedInput} for a message that it cannot take. */
    void answer(Task task, BiConsumer<Task.Match, Answers> answerer) {
        if (task instanceof Task.Match match) {
            try {
                answerer.accept(match, this);
            } catch (MalformedInput refusal) {
                answer(Task.Complaint.of(match.source(), match.piece().placeInSource(refusal)), answerer);
            }
        } else if (task instanceof Task.Complaint complaint) {
            tally.unreadable++;
            tell(complaint.line());
        } else if (task instanceof Task.Warning warning) {
            tell(warning.line());
        }
    }

    Answers print(byte[] bytes) {
        reserve(bytes.length);
        System.arraycopy(bytes, 0, output, length, bytes.length);
        length += bytes.length;
        return this;
    }

    Answers print(String text) {
        return print(text.getBytes(StandardCharsets.UTF_8));
    }

    Answers print(char ascii) {
        reserve(1);
        output[length++] = (byte) ascii;
        return this;
    }

    /** Adds a line for standard error. */
    void tell(String line) {
        remarks.add(new Remark(length, line));
        remarkCharacters += line.length();
    }

    void show(Screen screen) {
        int shown = 0;
        for (Remark remark : remarks) {
            screen.print(output, shown, remark.afterBytes());
            shown = remark.afterBytes();
            screen.tell(remark.line());
        }
        screen.print(output, shown, length);
    }

    private void reserve(int more) {
        if (more > output.length - length) {
            output = Arrays.copyOf(output, Math.max(length + more, 2 * length));
        }
    }
}
