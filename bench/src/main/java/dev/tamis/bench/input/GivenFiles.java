package dev.tamis.bench.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** Reads the user's own subscriptions and messages into memory. Any file may be gzipped. */
public final class GivenFiles {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Set<String> KEYS = Set.of("id", "subscriber", "filter", "xpath", "namespaces", "version");

    private GivenFiles() {}

    /** Reads JSON Lines of subscriptions, one XPath a line, or a folder with one XQuery a file. */
    public static List<Definition> subscriptions(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            return queries(file);
        }
        var subscriptions = new ArrayList<Definition>();
        int number = 0;
        for (String line : text(bytes(file)).lines().map(String::strip).toList()) {
            number++;
            try {
                if (!line.isEmpty()) {
                    subscriptions.add(line.startsWith("{") ? subscription(line) : Definition.of(Language.XPATH, line));
                }
            } catch (JsonProcessingException | IllegalArgumentException e) {
                throw new IOException(file + ", line " + number + ": " + e.getMessage(), e);
            }
        }
        if (subscriptions.isEmpty()) {
            throw new IOException(file + " holds no subscription");
        }
        return subscriptions;
    }

    /** Reads the lines that are not empty, with their blanks. */
    public static List<String> lines(Path file) throws IOException {
        List<String> lines =
                text(bytes(file)).lines().filter(line -> !line.isEmpty()).toList();
        if (lines.isEmpty()) {
            throw new IOException(file + " is empty");
        }
        return lines;
    }

    private static List<Definition> queries(Path folder) throws IOException {
        var queries = new ArrayList<Definition>();
        try (Stream<Path> all = Files.list(folder)) {
            for (Path file : all.filter(Files::isRegularFile).sorted().toList()) {
                queries.add(Definition.of(Language.XQUERY, text(bytes(file))));
            }
        }
        if (queries.isEmpty()) {
            throw new IOException(folder + " holds no query");
        }
        return queries;
    }

    private static Definition subscription(String line) throws JsonProcessingException {
        JsonNode json = JSON.readTree(line);
        if (json.has("filter") == json.has("xpath")
                || !json.properties().stream().allMatch(p -> KEYS.contains(p.getKey()))) {
            throw new IllegalArgumentException("expected a filter or an xpath, and no keys but " + new TreeSet<>(KEYS));
        }
        return definition(json);
    }

    /** Reads a subscription that has a filter or an xpath. */
    public static Definition definition(JsonNode json) {
        Language language = json.has("filter") ? Language.FILTER : Language.XPATH;
        var namespaces = new HashMap<String, String>();
        json.path("namespaces")
                .properties()
                .forEach(
                        bound -> namespaces.put(bound.getKey(), bound.getValue().asText()));
        boolean xpath1 = json.path("version").asText().equals("1.0");
        return new Definition(language, json.get(language.key()).asText(), namespaces, xpath1, Set.of());
    }

    /**
     * Reads a folder recursively, in name order. An XML file is one message; a JSON file is a sequence or an array of
     * them. Other files are left out, and named on standard error.
     */
    public static List<byte[]> messages(Path folder) throws IOException {
        var messages = new ArrayList<byte[]>();
        try (Stream<Path> all = Files.walk(folder.toRealPath())) {
            for (Path file : all.filter(Files::isRegularFile).sorted().toList()) {
                byte[] bytes = bytes(file);
                String text = text(bytes).strip();
                if (text.startsWith("{") || text.startsWith("[")) {
                    addObjects(file, text, messages);
                } else if (text.replaceFirst("^[\\x00\\uFFFD]+", "").startsWith("<")) { // also in UTF-16
                    messages.add(bytes);
                } else {
                    System.err.println("bench: left out " + file + ", which is neither XML nor JSON");
                }
            }
        }
        if (messages.isEmpty()) {
            throw new IOException(folder + " holds no message");
        }
        return messages;
    }

    private static void addObjects(Path file, String text, List<byte[]> messages) throws IOException {
        try (JsonParser parser = JSON.createParser(text)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.START_OBJECT) {
                    int start = (int) parser.currentTokenLocation().getCharOffset();
                    int end = (int) parser.skipChildren().currentLocation().getCharOffset();
                    messages.add(text.substring(start, end).getBytes(UTF_8));
                }
            }
        } catch (JsonProcessingException e) {
            throw new IOException(file + ": " + e.getMessage(), e);
        }
    }

    private static String text(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    private static byte[] bytes(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        if (bytes.length < 2 || bytes[0] != 0x1f || bytes[1] != (byte) 0x8b) {
            return bytes;
        }
        try (var in = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
            return in.readAllBytes();
        }
    }
}
