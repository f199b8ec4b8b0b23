package dev.tamis.engine.property;

import dev.tamis.engine.language.Namespaces;
import dev.tamis.engine.oracle.LenientSaxon;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import javax.xml.transform.stream.StreamSource;
import net.sf.saxon.s9api.Processor;
import net.sf.saxon.s9api.SaxonApiException;
import net.sf.saxon.s9api.Serializer;
import net.sf.saxon.s9api.XQueryCompiler;
import net.sf.saxon.s9api.XQueryEvaluator;
import net.sf.saxon.s9api.XQueryExecutable;
import net.sf.saxon.s9api.XdmItem;
import net.sf.saxon.s9api.XdmNode;
import net.sf.saxon.s9api.XdmNodeKind;

/** The values of expressions and queries, by Saxon and the JDK's parser on whole documents. */
final class PlainSaxon {
    private final Processor processor = new Processor(new LenientSaxon());

    XdmNode parse(String xml) throws SaxonApiException {
        return processor.newDocumentBuilder().build(new StreamSource(new StringReader(xml)));
    }

    /** Returns null for a static error. XPath is compiled as the XQuery that it also is. */
    XQueryExecutable compile(String text) {
        XQueryCompiler compiler = processor.newXQueryCompiler();
        compiler.setErrorReporter(error -> {});
        RandomSelections.NAMESPACES.forEach(compiler::declareNamespace);
        compiler.declareNamespace("map", Namespaces.FUNCTIONS + "/map");
        try {
            return compiler.compile(text.replace("&", "&amp;"));
        } catch (SaxonApiException e) {
            return null;
        }
    }

    /** Returns each item as Tamis writes it, or null for a dynamic error. */
    List<String> items(XQueryExecutable query, XdmNode document) {
        try {
            XQueryEvaluator evaluator = query.load();
            evaluator.setErrorReporter(error -> {});
            evaluator.setContextItem(document);
            List<String> items = new ArrayList<>();
            for (XdmItem item : evaluator.evaluate()) {
                items.add(text(item));
            }
            return items;
        } catch (SaxonApiException e) {
            return null;
        }
    }

    private String text(XdmItem item) throws SaxonApiException {
        if (!(item instanceof XdmNode node)
                || node.getNodeKind() == XdmNodeKind.TEXT
                || node.getNodeKind() == XdmNodeKind.ATTRIBUTE) {
            return item.getStringValue();
        }
        StringWriter text = new StringWriter();
        Serializer serializer = processor.newSerializer(text);
        serializer.setOutputProperty(Serializer.Property.OMIT_XML_DECLARATION, "yes");
        serializer.serializeNode(node);
        return text.toString();
    }
}
