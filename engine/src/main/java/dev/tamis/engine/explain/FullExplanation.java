package dev.tamis.engine.explain;

import java.util.List;

/**
 * Why one message does or does not match one subscription.
 *
 * @param matches the matcher's own answer
 * @param tests a test for each topic and for any select, and then the condition; the message matches if all of them passed
 * @param causes none if the message matches
 */
public record FullExplanation(boolean matches, List<Finding> tests, List<Cause> causes, Execution execution) {}
