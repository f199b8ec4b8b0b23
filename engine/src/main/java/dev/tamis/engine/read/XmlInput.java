package dev.tamis.engine.read;

import com.ctc.wstx.api.ReaderConfig;
import com.ctc.wstx.stax.WstxInputFactory;
import java.io.Reader;
import org.codehaus.stax2.XMLStreamReader2;

/**
 * Opens XML messages, the same way for every parse. Nothing external is read, limits apply, and an undeclared HTML
 * entity stands for its character. Not thread-safe: each thread keeps its own.
 */
public final class XmlInput {
    static final int MAX_ATTRIBUTES = 10_000;

    private final ReadLimits limits;
    private final WstxInputFactory factory = new WstxInputFactory();
    private NameTable names = new NameTable();

    public XmlInput(ReadLimits limits) {
        this.limits = limits;
        ReaderConfig config = factory.getConfig();
        // Lazy parsing checks skipped text less strictly, so validity would depend on who subscribes.
        config.doParseLazily(false);
        config.doReportPrologWhitespace(false);
        config.doInternNsURIs(false);
        config.doCacheDTDs(false);
        // External subsets and parameter entities are empty. XmlParser refuses external entities in the content.
        config.doSupportExternalEntities(true);
        config.setXMLResolver((publicId, systemId, base, name) -> Reader.nullReader());
        config.setMaxElementDepth(limits.depth());
        config.setMaxAttributesPerElement(MAX_ATTRIBUTES);
        config.setMaxAttributeSize(limits.messageBytes());
        config.setMaxTextLength(limits.messageBytes());
    }

    /**
     * Returns a reader at the start of the document. It reports comments and processing instructions, gives all text
     * within the root as {@code CHARACTERS} or {@code CDATA}, and throws {@link MalformedInput} from {@code next}.
     * Closing it lets the next one reuse its buffers.
     */
    public XMLStreamReader2 open(Payload payload) {
        ByteWindow input = new ByteWindow(payload.bytes());
        return open(input, Opening.of(input, payload.charset(), limits.messageBytes()));
    }

    /** Lifts the limit on a run of text, for a reader that takes it piece by piece. */
    XmlInput withEndlessText() {
        factory.getConfig().setMaxTextLength(Integer.MAX_VALUE);
        return this;
    }

    XmlParser open(ByteWindow input, Opening opening) {
        if (names.isFull()) {
            names = new NameTable();
        }
        return XmlParser.open(factory, factory.getConfig().createNonShared(names), input, opening, limits);
    }
}
