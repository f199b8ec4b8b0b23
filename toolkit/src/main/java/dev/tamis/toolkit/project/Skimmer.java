package dev.tamis.toolkit.project;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.carrotsearch.hppc.IntStack;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.read.XmlStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Drops from a document's bytes most of what is not wanted, without parsing them, and leaves the rest to the parser.
 *
 * <p>It sees only where markup starts and ends, and the local names of elements that a path may go through. So it keeps
 * too much (whole tags, names in any namespace, all of an element whose text is wanted), and the {@link Projector}
 * behind it writes exactly what it would have written from the whole. The document must be well-formed.
 */
final class Skimmer extends InputStream {
    private static final int WINDOW = 1 << 16;
    private static final byte[] COMMENT_END = "-->".getBytes(US_ASCII);
    private static final byte[] CDATA_END = "]]>".getBytes(US_ASCII);
    private static final byte[] INSTRUCTION_END = "?>".getBytes(US_ASCII);
    /** Enough to tell every kind of markup, as {@code <!--} does. */
    private static final int LOOKAHEAD = 4;

    private static final int INCOMPLETE = -1;

    private final InputStream source;
    private final DemandAutomaton sieve;
    private final ReadLimits limits;
    private final Consumer<String> notices;
    private final ByteLabels labels;
    private final Skimmed out = new Skimmed();
    /** The places of the open elements that are being looked into, and the lengths of their start tags. */
    private final List<DemandState> places = new ArrayList<>();

    private final IntStack tagLengths = new IntStack();
    private byte[] bytes = new byte[WINDOW + ByteSearch.SLACK];
    private int end;
    /** The open elements of a subtree that is being copied or skipped as a whole. */
    private int passing;
    /** Where the bytes being copied start in the window, or negative while they are being dropped. */
    private int copyFrom;
    /** What ends the comment, CDATA section or instruction that the scan is in. */
    private byte @Nullable [] closer;

    private boolean copiesTheRest;
    private boolean ended;

    Skimmer(InputStream source, DemandAutomaton sieve, ReadLimits limits, Consumer<String> notices) throws IOException {
        this.source = source;
        this.sieve = sieve;
        this.limits = limits;
        this.notices = notices;
        end = source.readNBytes(bytes, 0, WINDOW);
        Charset charset = XmlStream.charsetOf(Arrays.copyOf(bytes, end));
        boolean extendsAscii = charset.name().matches("UTF-8|US-ASCII|ISO-8859-.*|windows-125.|KOI8-.");
        labels = new ByteLabels(extendsAscii ? sieve.mentioned() : List.of(), charset);
        if (!extendsAscii) {
            giveUp("it is in " + charset.name());
        }
        places.add(sieve.start());
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] target, int start, int length) throws IOException {
        while (!out.hasConfirmed() && !ended) {
            int scanned = scan();
            if (copyFrom >= 0) {
                copyUpTo(scanned);
                copyFrom = 0;
            }
            refill(scanned);
        }
        return out.hasConfirmed() ? out.take(target, start, length) : -1;
    }

    private void refill(int scanned) throws IOException {
        end -= scanned;
        System.arraycopy(bytes, scanned, bytes, 0, end);
        if (end > limits.messageBytes()) {
            throw new MalformedInput(
                    1, 1, "a tag is longer than the limit of " + limits.messageBytes() + " bytes", true);
        } else if (end > bytes.length / 2) {
            bytes = Arrays.copyOf(bytes, 2 * bytes.length);
        }
        int count = source.readNBytes(bytes, end, bytes.length - ByteSearch.SLACK - end);
        end += count;
        if (count == 0) {
            // Whatever is unfinished goes to the parser, which will say so.
            ended = true;
            copyFrom = 0;
            copyUpTo(end);
        }
    }

    /** Goes through the window, and returns where it must go on once there are more bytes. */
    private int scan() {
        int at = 0;
        while (!copiesTheRest) {
            if (closer != null) {
                int found = ByteSearch.next(bytes, at, end, closer);
                if (found >= end) {
                    return Math.max(at, end - closer.length);
                }
                at = found + closer.length;
                closer = null;
            }
            at = ByteSearch.next(bytes, at, end, '<');
            int after = at + LOOKAHEAD > end ? INCOMPLETE : markup(at);
            if (after == INCOMPLETE) {
                return Math.min(at, end);
            }
            at = after;
        }
        return end;
    }

    /** Takes the markup that starts here, and returns where to look for the next. */
    private int markup(int at) {
        byte second = bytes[at + 1];
        if (second == '/') {
            return endTag(at);
        } else if (second == '?') {
            closer = INSTRUCTION_END;
            return at + 2;
        } else if (second != '!') {
            return startTag(at);
        } else if (bytes[at + 2] == 'D') {
            return doctype(at);
        }
        closer = bytes[at + 2] == '-' ? COMMENT_END : CDATA_END;
        return at + LOOKAHEAD;
    }

    private int doctype(int at) {
        int stop = ByteSearch.doctypeStop(bytes, at, end);
        if (stop >= end) {
            return INCOMPLETE;
        } else if (bytes[stop] == '[' && copyFrom >= 0) {
            giveUp("its DOCTYPE can add elements and attributes");
        }
        return stop;
    }

    private int startTag(int at) {
        int close = ByteSearch.tagEnd(bytes, at + 1, end);
        if (close >= end) {
            return INCOMPLETE;
        }
        boolean isEmpty = bytes[close - 1] == '/';
        if (passing == 0) {
            lookAt(at, close + 1, isEmpty);
        } else if (!isEmpty) {
            passing++;
        }
        return close + 1;
    }

    private void lookAt(int at, int after, boolean isEmpty) {
        int nameStart = at + 1;
        int nameEnd = nameStart;
        for (byte b; (b = bytes[nameEnd]) != '>' && b != '/' && (b & 0xFF) > ' '; nameEnd++) {
            nameStart = b == ':' ? nameEnd + 1 : nameStart;
        }
        DemandState parent = places.get(places.size() - 1);
        DemandState place = sieve.child(parent, DemandAutomaton.ANY_NAMESPACE, labels.of(bytes, nameStart, nameEnd));
        boolean isRoot = places.size() == 1;
        boolean isKept = isRoot || place.isKept || (place.keepsAttributes() && after - nameEnd > 2);
        if (isRoot) {
            copyUpTo(at);
            copyFrom = -1;
        }
        if (place.isDeadEnd && !isKept) {
            passing = isEmpty ? 0 : 1;
        } else if (isEmpty) {
            if (isKept) {
                out.add(bytes, at, after);
                out.confirm();
                afterElement(after);
            }
        } else if (place.keepsText || place.keepsRemarks) {
            copyFrom = at;
            passing = 1;
        } else {
            open(place, at, after, isKept);
        }
    }

    private void open(DemandState place, int at, int after, boolean isKept) {
        if (places.size() > limits.depth()) {
            throw new MalformedInput(1, 1, "elements nest deeper than the depth limit of " + limits.depth(), true);
        }
        places.add(place);
        tagLengths.push(after - at);
        out.add(bytes, at, after);
        if (isKept) {
            out.confirm();
        }
    }

    private int endTag(int at) {
        if (passing > 1 || (passing == 1 && copyFrom < 0)) {
            passing--;
            return at + LOOKAHEAD;
        }
        int after = ByteSearch.next(bytes, at, end, '>') + 1;
        if (after > end) {
            return INCOMPLETE;
        } else if (passing == 1) {
            passing = 0;
            copyUpTo(after);
            copyFrom = -1;
        } else if (!tagLengths.isEmpty()) {
            places.remove(places.size() - 1);
            if (!out.retract(tagLengths.pop())) {
                out.add(bytes, at, after);
                out.confirm();
            }
        }
        afterElement(after);
        return after;
    }

    private void afterElement(int after) {
        if (places.size() == 1) {
            copiesTheRest = true;
            copyFrom = copyFrom < 0 ? after : copyFrom;
        }
    }

    private void copyUpTo(int to) {
        out.add(bytes, copyFrom, to);
        out.confirm();
    }

    private void giveUp(String reason) {
        notices.accept("the whole document is parsed, since " + reason);
        copiesTheRest = true;
    }
}
