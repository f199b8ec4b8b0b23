package dev.tamis.broker.cloudevents;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.delivery.Post;
import dev.tamis.broker.json.MediaTypes;
import dev.tamis.broker.json.Member;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.MessageSplitter;
import dev.tamis.engine.read.Piece;
import dev.tamis.engine.read.ReadLimits;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Events in HTTP messages: binary, structured and batched. Headers have lower-case names. */
public final class HttpBinding {
    private static final String PREFIX = "ce-";
    private static final String CONTENT_TYPE = "content-type";
    public static final String BATCH_MEDIA_TYPE = "application/cloudevents-batch+json";
    private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");
    private static final ReadLimits CUTTING =
            new ReadLimits(Integer.MAX_VALUE - 1, ReadLimits.DEFAULT.depth(), 0, ReadLimits.DEFAULT.numberLength());

    private HttpBinding() {}

    /** Returns whether a header, by its lower-case name, is one that this binding reads. */
    public static boolean reads(String header) {
        return header.startsWith(PREFIX) || header.equals(CONTENT_TYPE);
    }

    /** Returns whether a message with these headers claims to hold events. */
    public static boolean holdsEvents(Map<String, String> headers) {
        return headers.containsKey(PREFIX + "specversion") || hasEventFormat(headers);
    }

    /** Returns the message's events as JSON Lines in UTF-8, which is nothing for an empty batch, or refuses them all. */
    public static byte[] read(Post message) {
        if (!hasEventFormat(message.headers())) {
            return readBinary(message).json().getBytes(StandardCharsets.UTF_8);
        }
        String mediaType = message.headers().getOrDefault(CONTENT_TYPE, "");
        String format = MediaTypes.essence(mediaType);
        if (!format.equals(CloudEvent.MEDIA_TYPE) && !format.equals(BATCH_MEDIA_TYPE)) {
            throw Kind.MALFORMED.because("of the formats of CloudEvents only JSON is read, not " + format);
        }
        ByteArrayOutputStream lines = new ByteArrayOutputStream(message.body().length);
        try {
            MessageSplitter splitter = MessageSplitter.of(message.body(), MediaTypes.charset(mediaType), CUTTING);
            for (Piece piece = splitter.next(); piece != null; piece = splitter.next()) {
                lines.writeBytes((readStructured(piece).json() + "\n").getBytes(StandardCharsets.UTF_8));
            }
        } catch (MalformedInput fault) {
            throw Refusal.of(fault);
        }
        if (lines.size() == 0 && (!format.equals(BATCH_MEDIA_TYPE) || message.body().length == 0)) {
            throw Kind.MALFORMED.because("the body holds no CloudEvent");
        }
        return lines.toByteArray();
    }

    public static Post structured(CloudEvent event) {
        return structured(event.json().getBytes(StandardCharsets.UTF_8));
    }

    static Post structured(byte[] event) {
        return new Post(Map.of(CONTENT_TYPE, CloudEvent.MEDIA_TYPE + "; charset=utf-8"), event);
    }

    /** Refuses an event whose data is to be in a charset that Java does not know. */
    public static Post binary(CloudEvent event) {
        Map<String, String> headers = new LinkedHashMap<>();
        String mediaType = event.contentType();
        byte[] body = {};
        for (Member member : event.members().values()) {
            switch (member.key()) {
                case CloudEvent.BASE64 -> body = Data.decode(member.text());
                case CloudEvent.DATA -> {
                    mediaType = Objects.requireNonNullElse(mediaType, "application/json");
                    body = Data.write(member, mediaType);
                }
                case CloudEvent.CONTENT_TYPE -> {}
                default -> headers.put(PREFIX + member.key(), escape(member.text()));
            }
        }
        if (mediaType != null) {
            headers.put(CONTENT_TYPE, mediaType);
        }
        // A receiver would take data of an event format for the event itself.
        return hasEventFormat(headers) ? structured(event) : new Post(headers, body);
    }

    private static boolean hasEventFormat(Map<String, String> headers) {
        return MediaTypes.essence(headers.getOrDefault(CONTENT_TYPE, "")).startsWith("application/cloudevents");
    }

    private static CloudEvent readStructured(Piece piece) {
        String object = Data.object(piece);
        try {
            return CloudEvent.parse(object).decoded();
        } catch (Refusal e) {
            throw e.kind().because("line " + piece.line() + ", column " + piece.column() + ": " + e.detail());
        }
    }

    /** The attributes are sorted, so that a repeated request gives the same bytes whatever a proxy does to their order. */
    private static CloudEvent readBinary(Post message) {
        List<Member> members = new ArrayList<>();
        Map<String, String> headers = new TreeMap<>(message.headers());
        // The binding forbids this header, but senders that map every attribute to one repeat the media type in it.
        String repeated = headers.remove(PREFIX + CloudEvent.CONTENT_TYPE);
        if (repeated != null) {
            String type = headers.computeIfAbsent(CONTENT_TYPE, absent -> unescape(repeated));
            if (!MediaTypes.essence(type).equals(MediaTypes.essence(unescape(repeated)))) {
                throw CloudEvent.malformed(CloudEvent.CONTENT_TYPE, "differs from the Content-Type, " + type);
            }
        }
        headers.forEach((header, value) -> {
            if (header.equals(CONTENT_TYPE)) {
                members.add(CloudEvent.text(CloudEvent.CONTENT_TYPE, value));
            } else if (header.equals(PREFIX + CloudEvent.DATA) || header.equals(PREFIX + CloudEvent.BASE64)) {
                throw Kind.MALFORMED.because("a CloudEvent's data belongs in the body, not in the header " + header);
            } else if (header.startsWith(PREFIX)) {
                members.add(CloudEvent.text(header.substring(PREFIX.length()), unescape(value)));
            }
        });
        if (message.body().length > 0) {
            members.add(Data.read(message.body(), headers.get(CONTENT_TYPE)));
        }
        return CloudEvent.of(members);
    }

    private static String escape(String value) {
        StringBuilder escaped = new StringBuilder(value.length());
        for (byte next : value.getBytes(StandardCharsets.UTF_8)) {
            if (next > ' ' && next <= '~' && next != '"' && next != '%') {
                escaped.append((char) next);
            } else {
                escaped.append('%').append(HexFormat.of().withUpperCase().toHexDigits(next));
            }
        }
        return escaped.toString();
    }

    /** Some SDKs escape nothing, so a percent sign that starts no UTF-8 stands for itself. */
    private static String unescape(String value) {
        boolean quoted = value.length() > 1 && value.startsWith("\"") && value.endsWith("\"");
        String bare = quoted ? value.substring(1, value.length() - 1).replaceAll("\\\\(.)", "$1") : value;
        return ESCAPES.matcher(bare).replaceAll(run -> {
            byte[] bytes = HexFormat.of().withPrefix("%").parseHex(run.group());
            try {
                return Matcher.quoteReplacement(StandardCharsets.UTF_8
                        .newDecoder()
                        .decode(ByteBuffer.wrap(bytes))
                        .toString());
            } catch (CharacterCodingException e) {
                return run.group();
            }
        });
    }
}
