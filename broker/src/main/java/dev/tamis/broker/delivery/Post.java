package dev.tamis.broker.delivery;

import java.util.Map;

/** The headers and the body of an HTTP request. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Post(Map<String, String> headers, byte[] body) {}
