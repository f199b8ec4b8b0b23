package dev.tamis.connectors.feed;

import dev.tamis.broker.feed.FeedPoller.Validators;
import java.nio.charset.Charset;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A feed as its server gave it.
 *
 * @param charset the one that the server named
 * @param url where relative links start from
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Fetched(byte[] body, @Nullable Charset charset, String url, Instant at, Validators validators) {}
