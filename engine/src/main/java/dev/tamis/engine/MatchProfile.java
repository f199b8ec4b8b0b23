package dev.tamis.engine;

import java.util.Map;

/**
 * A match, and where its time went.
 *
 * @param nanos for each subscription that the index could not decide, how long it took to verify
 */
public record MatchProfile<K>(Outcome<K> outcome, Map<K, Long> nanos) {}
