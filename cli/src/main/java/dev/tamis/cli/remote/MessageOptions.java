package dev.tamis.cli.remote;

import dev.tamis.cli.shell.ItemPathConverter;
import dev.tamis.client.Publication;
import dev.tamis.engine.read.ItemPath;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How files become messages, and what is said of each. */
final class MessageOptions {
    @Option(names = "--topic", paramLabel = "NAME", description = "A topic of every message. Repeatable.")
    private List<String> topics = new ArrayList<>();

    @Option(names = "--header", paramLabel = "NAME=VALUE", description = "A header of every message. Repeatable.")
    private Map<String, String> headers = new LinkedHashMap<>();

    @Option(names = "--pattern", paramLabel = "ID", description = "The publication pattern to publish under.")
    private @Nullable String pattern;

    @Option(
            names = "--key-by",
            paramLabel = "PATH",
            description = "Where each message has its key: a filter's path, or header('NAME').")
    private @Nullable String keyBy;

    @Option(
            names = "--each",
            paramLabel = "PATH",
            converter = ItemPathConverter.class,
            description = "Makes a message of each item at this path: //item or /a/* in XML, a.b in JSON.")
    private @Nullable ItemPath each;

    @Nullable
    ItemPath each() {
        return each;
    }

    Publication publication(byte[] body) {
        Publication publication = Publication.of(body).withTopics(topics.toArray(String[]::new));
        for (Map.Entry<String, String> header : headers.entrySet()) {
            publication = publication.withHeader(header.getKey(), header.getValue());
        }
        publication = keyBy == null ? publication : publication.withKeyBy(keyBy);
        return pattern == null ? publication : publication.withPattern(pattern);
    }
}
