package dev.tamis.engine.explain;

import java.util.List;
import java.util.stream.Stream;

/**
 * Why one message does or does not match one subscription.
 *
 * @param matches the matcher's own answer
 * @param tests a test for each topic and for any select, then the condition, and then any test of the previous message; the message matches if all of them passed
 * @param causes none if the message matches
 */
public record FullExplanation(boolean matches, List<Finding> tests, List<Cause> causes, Execution execution) {
    /** Returns it for a subscription that is paused. The tests still tell what its condition would do. */
    public FullExplanation paused() {
        Cause pause = Cause.Kind.PAUSED.because("The subscription is paused, so it matches nothing.");
        return new FullExplanation(
                false, tests, Stream.concat(Stream.of(pause), causes.stream()).toList(), execution);
    }
}
