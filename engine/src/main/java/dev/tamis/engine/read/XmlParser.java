package dev.tamis.engine.read;

import com.ctc.wstx.api.ReaderConfig;
import com.ctc.wstx.exc.WstxLazyException;
import com.ctc.wstx.io.ReaderBootstrapper;
import com.ctc.wstx.io.SystemId;
import com.ctc.wstx.stax.WstxInputFactory;
import javax.xml.stream.Location;
import javax.xml.stream.XMLStreamException;
import org.codehaus.stax2.XMLStreamLocation2;
import org.codehaus.stax2.XMLStreamReader2;
import org.codehaus.stax2.util.StreamReader2Delegate;
import org.jspecify.annotations.Nullable;

/** Woodstox on one document, with expansion metered and every fault turned into a {@link MalformedInput}. */
final class XmlParser extends StreamReader2Delegate {
    private final XMLStreamReader2 woodstox;
    private final Expansion expansion;
    private final DecodingReader text;
    private final TextPosition origin;
    private final ReadLimits limits;
    private boolean hasDoctype;

    private XmlParser(
            XMLStreamReader2 woodstox,
            Expansion expansion,
            DecodingReader text,
            TextPosition origin,
            ReadLimits limits) {
        super(woodstox);
        this.woodstox = woodstox;
        this.expansion = expansion;
        this.text = text;
        this.origin = origin;
        this.limits = limits;
    }

    static XmlParser open(
            WstxInputFactory factory, ReaderConfig config, ByteWindow input, Opening opening, ReadLimits limits) {
        Expansion expansion = new Expansion(config, limits);
        config.setUndeclaredEntityResolver(new HtmlEntities(config, expansion));
        DoctypeMask mask = new DoctypeMask();
        DecodingReader text = new DecodingReader(input, opening) {
            @Override
            public int read(char[] target, int start, int length) {
                int count = super.read(target, start, length);
                mask.apply(target, start, start + count);
                expansion.charactersRead(count);
                return count;
            }
        };
        try {
            ReaderBootstrapper source = ReaderBootstrapper.getInstance(null, null, text, null);
            XMLStreamReader2 woodstox = factory.createSR(config, (SystemId) null, source, false, false);
            return new XmlParser(woodstox, expansion, text, opening.position(), limits);
        } catch (XMLStreamException e) {
            throw XmlSyntax.refusal(e, place(opening.position(), e.getLocation()), limits, true);
        }
    }

    @Override
    public int next() {
        try {
            int event = woodstox.next();
            if (hasDoctype || expansion.inProlog()) {
                meter(event);
            }
            return event == SPACE ? CHARACTERS : event;
        } catch (XMLStreamException e) {
            throw refusal(e);
        } catch (WstxLazyException e) {
            throw refusal(e.getCause() instanceof XMLStreamException cause ? cause : new XMLStreamException(e));
        }
    }

    /** Blanks between elements are text like any other, whatever a DOCTYPE says of them. */
    @Override
    public int getEventType() {
        int event = woodstox.getEventType();
        return event == SPACE ? CHARACTERS : event;
    }

    @Override
    public void close() {
        try {
            woodstox.close();
        } catch (XMLStreamException e) {
            throw refusal(e);
        }
    }

    /** Returns where the current event starts. */
    TextPosition position() {
        return place(origin, woodstox.getLocation());
    }

    /** Starts the count of expanded characters anew, unless an entity is being expanded: that would never end. */
    void renewExpansionBudget() {
        if (expansion.isUsed()
                && woodstox.getLocationInfo().getCurrentLocation().getContext() == null) {
            expansion.renew();
        }
    }

    private void meter(int event) throws XMLStreamException {
        if (event == DTD) {
            hasDoctype = true;
            expansion.endProlog(woodstox.getDTDInfo().getProcessedDTD());
        } else if (event == START_ELEMENT && expansion.inProlog()) {
            expansion.endProlog(null);
        } else if (event == START_ELEMENT) {
            expansion.chargeDefaults(woodstox);
        }
    }

    private MalformedInput refusal(XMLStreamException e) {
        Location location = e.getLocation();
        TextPosition position = place(
                origin, location != null ? location : woodstox.getLocationInfo().getCurrentLocation());
        String fault = text.fault();
        return fault != null ? position.malformed(fault) : XmlSyntax.refusal(e, position, limits, expansion.inProlog());
    }

    /** A place within an entity's text is given as that of the reference to it. */
    private static TextPosition place(TextPosition origin, @Nullable Location location) {
        Location outermost = location;
        while (outermost instanceof XMLStreamLocation2 nested && nested.getContext() != null) {
            outermost = nested.getContext();
        }
        return outermost == null ? origin : origin.plus(outermost.getLineNumber(), outermost.getColumnNumber());
    }
}
