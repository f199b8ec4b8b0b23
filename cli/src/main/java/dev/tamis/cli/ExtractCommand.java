package dev.tamis.cli;

import dev.tamis.cli.shell.Exit;
import dev.tamis.cli.shell.Screen;
import dev.tamis.cli.shell.Source;
import dev.tamis.cli.shell.SourceStream;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.toolkit.extract.ElementOrder;
import dev.tamis.toolkit.extract.Extraction;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** {@code tamis extract}: the nodes that XPath expressions select from a document of any size. */
@Command(
        name = "extract",
        description = "Prints a JSON line for each node that an expression selects, as soon as it is decided,"
                + " from an XML document of any size.",
        customSynopsis = "tamis extract --xpath EXPR... [OPTIONS] [FILE | -]",
        sortOptions = false,
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:The document was read, whether or not anything was selected.",
            "1:The document was unreadable or broke the DTD's order, the buffer limit was passed,"
                    + " or an expression failed on it.",
            "2:Wrong call, bad expression or bad DTD; nothing was read."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  tamis extract --xpath '//item[price < 20]/title/text()' catalog.xml.gz",
            "  tamis extract --dtd report.dtd --xpath \"//section[title='XML']\" report.xml"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ExtractCommand implements Callable<Integer> {
    private static final String NAME = "tamis extract";
    /** Growing a buffer, and making a tree of a projection, each take several times its size. */
    private static final int SHARE_OF_HEAP = 8;

    private static final int LARGEST_DTD = 16 << 20;

    @ParentCommand
    private Tamis tamis;

    @Spec
    private CommandSpec spec;

    @Parameters(
            paramLabel = "FILE",
            arity = "0..1",
            description = "One XML document, gzipped or not; or - for standard input, which is the default.")
    private String file = Source.STANDARD_INPUT;

    @Option(
            names = "--xpath",
            paramLabel = "EXPR",
            required = true,
            description = "What to select, in XPath 3.1. Several share one pass.")
    private Set<String> xpaths = new LinkedHashSet<>();

    @Option(
            names = "--ns",
            paramLabel = "PREFIX=URI",
            description = "Binds a prefix. =URI sets the default element namespace, and '=##any' accepts any.")
    private Map<String, String> namespaces = new LinkedHashMap<>();

    @Option(
            names = "--dtd",
            paramLabel = "FILE",
            description = "Decides earlier by this DTD's order of elements, which the document must keep to.")
    private @Nullable String dtd;

    @Option(
            names = "--max-buffer",
            paramLabel = "N",
            converter = LimitOptions.Amount.class,
            description =
                    "Bytes held in undecided nodes and in the projection (default: an eighth of the heap, at most 1g).")
    private int maxBuffer = (int) Math.min(Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP, 1 << 30);

    @Option(names = "--stats", description = "Prints the speed and the most bytes held on standard error.")
    private boolean stats;

    @Mixin
    private LimitOptions limits;

    private Extraction.@Nullable Report report;

    @Override
    public Integer call() {
        if (file.equals(Source.STANDARD_INPUT) && file.equals(dtd)) {
            throw new ParameterException(spec.commandLine(), "standard input can be read only once");
        }
        Screen screen = new Screen(tamis.streams());
        Extraction extraction =
                new Extraction(limits.settings().conditions(), limits.settings().messages());
        ElementOrder order = dtd == null
                ? null
                : SourceStream.load(
                                DocumentRun.source(dtd, tamis.streams().in()),
                                screen,
                                "Reading",
                                ExtractCommand::readOrder)
                        .orElse(null);
        if (!addExpressions(extraction, screen) || (dtd != null && order == null)) {
            return Exit.WRONG_CALL;
        }
        DocumentRun run =
                new DocumentRun(NAME, DocumentRun.source(file, tamis.streams().in()), screen);
        int status = run.run(
                (document, out) -> report = extraction.run(document, order, maxBuffer, out), ExtractCommand::complaint);
        if (report == null) {
            return status;
        }
        report.errors().forEach((xpath, cause) -> screen.tell(NAME + ": '" + xpath + "' failed: " + cause));
        if (stats) {
            screen.tell(run.statistics());
            screen.tell(String.format(
                    Locale.ROOT,
                    "results: %,d; peak buffered: %,d bytes, of at most %,d",
                    report.results(),
                    report.peakBytes(),
                    maxBuffer));
        }
        return report.errors().isEmpty() ? status : Exit.UNREADABLE;
    }

    private static String complaint(MalformedInput fault) {
        return fault.getMessage() + (fault.reason().contains("buffer limit") ? "; --max-buffer sets it" : "");
    }

    private boolean addExpressions(Extraction extraction, Screen screen) {
        boolean allGood = true;
        for (String xpath : xpaths) {
            try {
                String obstacle =
                        extraction.add(Definition.of(Language.XPATH, xpath).withNamespaces(namespaces));
                if (obstacle != null) {
                    screen.tell(NAME + ": '" + xpath + "' cannot stream, since " + obstacle
                            + "; it runs on the projection, once the document has ended");
                }
            } catch (InvalidCondition e) {
                screen.tell(NAME + ": '" + xpath + "': " + e.getMessage());
                allGood = false;
            }
        }
        if (extraction.whyEverythingIsKept() != null) {
            screen.tell(NAME + ": the projection keeps everything, for " + extraction.whyEverythingIsKept());
        }
        return allGood;
    }

    private static ElementOrder readOrder(InputStream dtd) throws IOException {
        byte[] bytes = dtd.readNBytes(LARGEST_DTD + 1);
        if (bytes.length > LARGEST_DTD) {
            throw new IOException("the DTD is larger than the limit of " + LARGEST_DTD + " bytes");
        }
        return ElementOrder.of(bytes);
    }
}
