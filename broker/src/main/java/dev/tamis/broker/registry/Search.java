package dev.tamis.broker.registry;

import org.jspecify.annotations.Nullable;

/**
 * What to look for. Letter case is ignored.
 *
 * @param after where the page before said to go on
 */
public record Search(String text, @Nullable String after, int limit) {}
