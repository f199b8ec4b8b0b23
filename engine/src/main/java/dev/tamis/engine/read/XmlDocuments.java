package dev.tamis.engine.read;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Makes a message of each XML document in a stream, or of each item in them. */
final class XmlDocuments implements Pieces {
    private final XmlCutter documents;
    private final @Nullable ItemPath each;
    private final ReadLimits limits;

    private @Nullable XmlInput parsers;
    private Pieces items = Pieces.NONE;

    XmlDocuments(ByteWindow input, Opening opening, @Nullable ItemPath each, ReadLimits limits) {
        documents = new XmlCutter(input, opening);
        this.each = each;
        this.limits = limits;
    }

    @Override
    public @Nullable Piece next() {
        Piece item = items.next();
        while (item == null) {
            TextPosition start = documents.nextDocument();
            if (start == null) {
                return null;
            } else if (each == null) {
                return whole(start);
            }
            items = itemsOf(each, start);
            item = items.next();
        }
        return item;
    }

    private Piece whole(TextPosition start) {
        try {
            byte[] bytes = documents.readNBytes(limits.messageBytes());
            if (documents.read() >= 0) {
                throw start.overLimit(Limit.SIZE, limits.messageBytes());
            }
            return new Piece(bytes, null, start.line(), start.column());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Pieces itemsOf(ItemPath path, TextPosition start) {
        parsers = parsers == null ? new XmlInput(limits) : parsers;
        ByteWindow document = new ByteWindow(documents);
        Opening opening;
        try {
            opening = Opening.of(document, null, limits.messageBytes());
        } catch (MalformedInput unknownEncoding) {
            throw new Piece(new byte[0], start).placeInSource(unknownEncoding);
        }
        TextPosition first =
                start.plus(opening.position().line(), opening.position().column());
        return new XmlItems(
                parsers.open(document, new Opening(opening.charset(), opening.first(), opening.offset(), first)),
                path,
                limits);
    }
}
