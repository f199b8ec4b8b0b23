package dev.tamis.toolkit.project;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.language.filter.FilterLanguage;
import dev.tamis.engine.language.xpath.NativeXPath;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.read.XmlStream;
import dev.tamis.toolkit.demand.PathDemand;
import dev.tamis.toolkit.demand.SaxonDemands;
import dev.tamis.toolkit.demand.Unprovable;
import dev.tamis.toolkit.markup.XmlBuffer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Consumer;
import javax.xml.stream.XMLStreamConstants;
import org.jspecify.annotations.Nullable;

/**
 * The part of any XML document that some queries can see, after Marian and Siméon: the nodes at their paths, with
 * those nodes' ancestors. Add the queries first, then project any number of documents. Not thread-safe.
 */
public final class Projection {
    private static final int OUTPUT_BATCH = 1 << 15;

    private final ConditionLimits conditions;
    private final ReadLimits limits;
    private final PathDemand document = PathDemand.document();
    private final ConditionDemands natives = new ConditionDemands(document);
    private @Nullable SaxonDemands saxon;
    private @Nullable String unprovable;

    public Projection(ConditionLimits conditions, ReadLimits limits) {
        this.conditions = conditions;
        this.limits = limits;
    }

    /** Keeps all that decides whether a valid subscription matches, and what it delivers. A pattern needs no XML. */
    public void addSubscription(String name, Definition definition) {
        if (definition.language() == Language.FILTER) {
            add(name, definition, new FilterLanguage(conditions).compile(definition), PathDemand.Use.NODE);
        } else if (definition.language() == Language.XPATH) {
            add(name, definition, NativeXPath.truth(definition, conditions), PathDemand.Use.NODE);
        } else if (definition.language() == Language.XQUERY) {
            add(name, definition, null, PathDemand.Use.WHOLE);
        }
    }

    /** Keeps all that decides the value of a valid XPath expression, and the whole of each node in that value. */
    public void addSelection(Definition xpath) {
        add(xpath.text(), xpath, NativeXPath.selection(xpath, conditions), PathDemand.Use.WHOLE);
    }

    private void add(String name, Definition definition, @Nullable Condition translated, PathDemand.Use ofResult) {
        try {
            if (translated != null) {
                natives.add(translated);
            } else if (unprovable == null) {
                saxon = saxon != null ? saxon : new SaxonDemands(conditions, limits);
                saxon.add(definition, document, ofResult);
            }
        } catch (Unprovable e) {
            unprovable = "'" + name + "': " + e.getMessage();
        }
    }

    /** Returns which query makes it keep every byte, and why; or null if none does. */
    public @Nullable String whyEverythingIsKept() {
        return unprovable;
    }

    /** Parses a whole document, and writes its projection. Throws {@link MalformedInput}. */
    public void write(InputStream source, OutputStream out) throws IOException {
        Pass pass = start(source, out);
        while (pass.next() != XMLStreamConstants.END_DOCUMENT) {
            // Each event is written as it is read.
        }
    }

    /**
     * Writes the same as {@link #write} for a well-formed document, but parses little more than it keeps. The place of
     * a fault that it does meet is no place in the source.
     *
     * @param notices is told if the document has to be parsed whole after all
     */
    public void writeTrusted(InputStream source, OutputStream out, Consumer<String> notices) throws IOException {
        if (unprovable != null) {
            source.transferTo(out);
        } else {
            write(new Skimmer(source, sieve(), limits, notices), out);
        }
    }

    /** Starts to project a document, for a caller that wants to see its events too. */
    public Pass start(InputStream source, OutputStream out) {
        if (unprovable != null) {
            return new Pass(new XmlStream(new Tee(source, out), limits), null, out);
        }
        return new Pass(new XmlStream(source, limits), sieve(), out);
    }

    private DemandAutomaton sieve() {
        document.prune();
        return new DemandAutomaton(document);
    }

    /** One reading of a document, which writes the projection as it goes. */
    public static final class Pass {
        private final XmlStream xml;
        private final OutputStream out;
        private final XmlBuffer markup = XmlBuffer.plain();
        private final @Nullable Projector projector;

        private Pass(XmlStream xml, @Nullable DemandAutomaton sieve, OutputStream out) {
            this.xml = xml;
            this.out = out;
            projector = sieve == null ? null : new Projector(sieve, xml.event(), markup);
        }

        public XmlStream xml() {
            return xml;
        }

        /** Takes the place of {@link XmlStream#next}. */
        public int next() throws IOException {
            int type = xml.next();
            if (projector != null) {
                projector.accept(type);
                if (type == XMLStreamConstants.END_DOCUMENT) {
                    markup.verbatim("\n");
                    markup.drainTo(out);
                } else if (markup.size() >= OUTPUT_BATCH) {
                    markup.drainTo(out);
                }
            }
            return type;
        }
    }
}
