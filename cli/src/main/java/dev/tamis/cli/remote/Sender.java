package dev.tamis.cli.remote;

import dev.tamis.broker.json.Json;
import dev.tamis.cli.shell.Screen;
import dev.tamis.cli.shell.Source;
import dev.tamis.cli.shell.SourceFeeder;
import dev.tamis.client.Client;
import dev.tamis.client.ClientException;
import dev.tamis.client.Receipt;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.Piece;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Publishes messages in order and in batches. A broker refuses a batch whole, so a refused one is halved until its bad
 * messages stand alone: they are reported at their place in the source, and all others are published.
 */
final class Sender implements SourceFeeder.Receiver {
    private static final int BATCH_MESSAGES = 1_000;
    private static final int BATCH_BYTES = 1 << 20;
    private static final Pattern PLACED = Pattern.compile("(?s)line (\\d+), column (\\d+): (.*)");

    private record Waiting(Source source, long n, Piece piece) {}

    private final Client client;
    private final MessageOptions options;
    private final Screen screen;
    private final boolean quiet;
    private List<Waiting> batch = new ArrayList<>();
    private long batchBytes;
    private long published;
    private long matches;
    private boolean matchesAreKnown;
    private long faults;

    Sender(Client client, MessageOptions options, Screen screen, boolean quiet) {
        this.client = client;
        this.options = options;
        this.screen = screen;
        this.quiet = quiet;
    }

    @Override
    public void message(Source source, long n, Piece piece) {
        boolean alone = !RequestBodies.mayShare(piece.bytes());
        if (alone) {
            drain();
        }
        batch.add(new Waiting(source, n, piece));
        batchBytes += piece.bytes().length;
        if (alone || batch.size() == BATCH_MESSAGES || batchBytes >= BATCH_BYTES) {
            drain();
        }
    }

    @Override
    public void complaint(String line) {
        warning(line);
        faults++;
    }

    @Override
    public void warning(String line) {
        drain();
        screen.tell(line);
    }

    @Override
    public void drain() {
        if (!batch.isEmpty()) {
            List<Waiting> full = batch;
            batch = new ArrayList<>();
            batchBytes = 0;
            send(full);
            screen.flush();
        }
    }

    long faults() {
        return faults;
    }

    String summary() {
        return "Published " + RemoteCommand.counted(published, "message", "messages")
                + (matchesAreKnown ? ", with " + RemoteCommand.counted(matches, "match", "matches") : "")
                + (faults == 0 ? "." : "; " + RemoteCommand.counted(faults, "fault", "faults") + ".");
    }

    private void send(List<Waiting> messages) {
        byte[] body = RequestBodies.of(
                messages.stream().map(message -> message.piece().bytes()).toList());
        try {
            record(messages, client.publish(options.publication(body)));
        } catch (ClientException refusal) {
            Matcher place = PLACED.matcher(String.valueOf(refusal.getMessage()));
            if (!place.matches() && refusal.status().orElse(0) != 413) {
                throw refusal;
            } else if (messages.size() > 1) {
                send(messages.subList(0, messages.size() / 2));
                send(messages.subList(messages.size() / 2, messages.size()));
            } else {
                report(
                        messages.get(0),
                        place.matches()
                                ? new MalformedInput(
                                        Long.parseLong(place.group(1)),
                                        Long.parseLong(place.group(2)),
                                        place.group(3),
                                        false)
                                : new MalformedInput(1, 1, String.valueOf(refusal.getMessage()), true));
            }
        }
    }

    private void report(Waiting message, MalformedInput fault) {
        faults++;
        screen.tell(message.source().name() + ":"
                + message.piece().placeInSource(fault).getMessage());
    }

    private void record(List<Waiting> messages, Receipt receipt) {
        published += messages.size();
        matches += receipt.matches().orElse(0);
        matchesAreKnown = receipt.matches().isPresent();
        for (int i = 0; !quiet && i < messages.size(); i++) {
            Waiting message = messages.get(i);
            String id = receipt.ids().get(i);
            // Not bound to a record, since loading databind would take longer than publishing a file.
            RemoteCommand.printLine(screen, Json.text(json -> {
                json.writeStartObject();
                json.writeStringField("source", message.source().name());
                json.writeNumberField("n", message.n());
                json.writeStringField("id", id);
                json.writeEndObject();
            }));
        }
    }
}
