package dev.tamis.broker.registry;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What was found. A page may be short, even empty, and still have a {@code next}. */
public record Found(List<String> items, @Nullable String next) {}
