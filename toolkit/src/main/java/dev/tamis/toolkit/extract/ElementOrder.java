package dev.tamis.toolkit.extract;

import dev.tamis.engine.read.MalformedInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.jspecify.annotations.Nullable;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.XMLReader;
import org.xml.sax.ext.DefaultHandler2;

/** What a DTD says of the order of elements. One that it does not declare may hold anything. */
public final class ElementOrder {
    private final Map<String, ContentModel> models;

    private ElementOrder(Map<String, ContentModel> models) {
        this.models = models;
    }

    /** Reads a DTD, but no other file that it names. Throws {@link MalformedInput}. */
    public static ElementOrder of(byte[] dtd) {
        Declarations declarations = new Declarations(dtd);
        try {
            // Woodstox does not show content models, so the JDK's parser reads them.
            XMLReader reader =
                    SAXParserFactory.newDefaultInstance().newSAXParser().getXMLReader();
            reader.setProperty("http://xml.org/sax/properties/declaration-handler", declarations);
            reader.setEntityResolver(declarations);
            reader.setErrorHandler(declarations);
            reader.parse(new InputSource(new StringReader("<!DOCTYPE d SYSTEM 'd'><d/>")));
        } catch (SAXParseException e) {
            throw new MalformedInput(
                    Math.max(1, e.getLineNumber()),
                    Math.max(1, e.getColumnNumber()),
                    "invalid DTD: " + e.getMessage(),
                    false);
        } catch (SAXException | IOException | ParserConfigurationException e) {
            throw new MalformedInput(1, 1, "invalid DTD: " + e.getMessage(), false);
        }
        if (declarations.declared.isEmpty()) {
            throw new MalformedInput(1, 1, "the DTD declares no element", false);
        }
        return new ElementOrder(declarations.models);
    }

    /** Returns the model for a name as it is written, or null if the element may hold anything. */
    @Nullable
    ContentModel of(String name) {
        return models.get(name);
    }

    /** Returns these names with those of all that they can hold at any depth, or null if that may be anything. */
    @Nullable
    Set<String> withDescendants(Set<String> names) {
        Set<String> reached = new HashSet<>(names);
        Deque<String> unvisited = new ArrayDeque<>(names);
        while (!unvisited.isEmpty()) {
            ContentModel model = models.get(unvisited.remove());
            if (model == null) {
                return null;
            }
            model.later(ContentModel.start()).stream().filter(reached::add).forEach(unvisited::add);
        }
        return reached;
    }

    private static final class Declarations extends DefaultHandler2 {
        final Set<String> declared = new HashSet<>();
        final Map<String, ContentModel> models = new HashMap<>();
        private byte[] unread;

        Declarations(byte[] dtd) {
            unread = dtd;
        }

        @Override
        public void elementDecl(String name, String model) {
            if (declared.add(name) && !model.equals("ANY")) {
                models.put(name, new ContentModel(model));
            }
        }

        /** The first entity to be asked for is the DTD itself, and every other is empty. */
        @Override
        public InputSource resolveEntity(String name, String publicId, String base, String systemId) {
            InputSource source = new InputSource(new ByteArrayInputStream(unread));
            unread = new byte[0];
            return source;
        }
    }
}
