package dev.tamis.bench.contestant;

import dev.tamis.bench.input.Input;
import dev.tamis.engine.language.Definition;
import dev.tamis.workloads.Twinned;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;

/**
 * Tamis on a workload's twin. As a contestant it answers for the workload's own messages, so that the two can be
 * checked against each other. It is timed on {@link #messages}, which spares it the translation.
 */
public final class Twin implements Contestant {
    private final Tamis tamis;
    private final IdentityHashMap<byte[], List<byte[]>> translations = new IdentityHashMap<>();
    private final List<byte[]> messages = new ArrayList<>();

    /** Takes an input whose messages are the workload's first ones. */
    public Twin(Input input, Twinned workload) {
        for (int number = 0; number < input.messages().size(); number++) {
            List<byte[]> parts = workload.twinMessages(number);
            translations.put(input.messages().get(number), parts);
            messages.addAll(parts);
        }
        tamis = new Tamis(new Input(
                input.name(),
                input.size(),
                number -> Definition.of(input.definitions().apply(number).language(), workload.twinCondition(number)),
                messages,
                null));
    }

    public Tamis tamis() {
        return tamis;
    }

    public List<byte[]> messages() {
        return messages;
    }

    /** Returns how many of its messages stand for one of the workload's, on average. */
    public double messagesForOne() {
        return (double) messages.size() / translations.size();
    }

    @Override
    public void match(byte[] message, Sink sink) throws Exception {
        List<byte[]> parts = Objects.requireNonNull(translations.get(message));
        if (parts.size() == 1) {
            tamis.match(parts.get(0), sink);
            return;
        }
        BitSet matches = new BitSet();
        for (byte[] part : parts) {
            Arrays.stream(Sink.matches(tamis, part)).forEach(matches::set);
        }
        matches.stream().forEach(sink::add);
    }

    @Override
    public String description() {
        return "the same answers, in the form that the index handles best";
    }
}
