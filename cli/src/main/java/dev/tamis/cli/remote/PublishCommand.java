package dev.tamis.cli.remote;

import dev.tamis.cli.shell.Exit;
import dev.tamis.cli.shell.Screen;
import dev.tamis.cli.shell.Source;
import dev.tamis.cli.shell.SourceFeeder;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tamis publish}: files to a broker. */
@Command(
        name = "publish",
        description = "Publishes files to a broker, and prints a JSON line with each message's id.",
        customSynopsis = "tamis publish [OPTIONS] [-m TEXT | FILE | DIR | -]...",
        sortOptions = false,
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:Everything was published.",
            "1:Some messages were refused and the others published, or the broker is gone.",
            "2:Wrong call."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  tamis publish -m '{\"title\":\"Tide tables\",\"price\":12.50}'",
            "  tamis publish --topic news --each //item feed.xml.gz",
            "  tail -f orders.jsonl | tamis publish"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class PublishCommand extends RemoteCommand {
    @Parameters(
            paramLabel = "FILE",
            description = "JSON objects or XML documents, gzipped or not; a directory of such files; or - for"
                    + " standard input, which is the default.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = {"-m", "--message"},
            paramLabel = "TEXT",
            description = "A message, in place of a file. Repeatable.")
    private List<String> texts = new ArrayList<>();

    @Mixin
    private MessageOptions messages;

    @Option(
            names = {"-q", "--quiet"},
            description = "Prints nothing but faults.")
    private boolean quiet;

    @Override
    int run(Screen screen) {
        for (String file : files) {
            refuseIf(file.matches("(?s)\\s*(\\{\\s*\"|<).*"), "that is a message, not a file's name; put -m before it");
        }
        List<Source> sources = new ArrayList<>();
        for (String text : texts) {
            refuseIf(text.isBlank(), "-m is empty");
            byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
            sources.add(new Source("-m", bytes.length, false, () -> new ByteArrayInputStream(bytes)));
        }
        sources.addAll(Source.named(
                files.isEmpty() && texts.isEmpty() ? List.of(Source.STANDARD_INPUT) : files, standardInput()));
        Sender sender = new Sender(connect(screen), messages, screen, quiet);
        try {
            new SourceFeeder(name(), sender, screen, messages.each(), RequestBodies.LIMITS).feed("Publishing", sources);
        } catch (Screen.OutputFailed e) {
            // Unlike a reader's, a publisher's work is not done when nobody wants its output.
            throw new Trouble("stopped, because the output cannot be written: " + e.getMessage());
        } finally {
            if (!quiet) {
                screen.tell(sender.summary());
            }
        }
        return sender.faults() == 0 ? Exit.OK : Exit.UNREADABLE;
    }
}
