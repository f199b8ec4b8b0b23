package dev.tamis.toolkit.extract;

import dev.tamis.toolkit.markup.XmlBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds the nodes that may be results, and writes each once it is both selected and complete.
 *
 * <p>Open nodes are stretches of a shared copy, which lasts only while one of them is alive. A node that closes
 * undecided takes its own bytes. A selected node that grows large is written as it arrives, and others then wait for its
 * line to end.
 */
final class PendingResults {
    /** Roughly what a waiting node and its verdicts take up, apart from its bytes. */
    private static final int OVERHEAD = 256;

    private static final byte[] NO_HEAD = {};

    private final class Candidate implements PendingTruth.Listener {
        final int query;
        final long order = ++candidates;
        final int depth;
        final XmlBuffer copy;
        /** What comes before its stretch of the copy; once it has been set aside, all of it. */
        byte[] bytes;

        long from;
        Truth truth = Truth.OPEN;
        boolean isSetAside;

        Candidate(int query, int depth, XmlBuffer copy, byte[] head) {
            this.query = query;
            this.depth = depth;
            this.copy = copy;
            this.bytes = head;
            this.from = copy.end();
        }

        @Override
        public void decided(Truth known) {
            truth = known;
            if (known == Truth.ERROR) {
                failed.set(query);
            }
            if (isSetAside && known == Truth.TRUE) {
                ready.add(this);
            } else if (isSetAside) {
                asideBytes -= bytes.length + OVERHEAD;
            } else if (known != Truth.TRUE) {
                hasDropped = true;
            }
        }

        boolean isDropped() {
            return truth != Truth.OPEN && truth != Truth.TRUE;
        }
    }

    /** The copy of open elements. */
    final XmlBuffer markup = XmlBuffer.inJsonString();
    /** The copy of the open text or attribute. */
    final XmlBuffer value = XmlBuffer.inJsonString();

    private final Lines lines;
    private final long spillBytes;
    private final List<Candidate> open = new ArrayList<>();
    private final List<Candidate> ready = new ArrayList<>();
    private final BitSet failed = new BitSet();
    /** The open node whose line has been started. */
    private @Nullable Candidate spilling;

    private long candidates;
    private long asideBytes;
    private boolean hasDropped;

    /** Whether the outermost open node is an element. Every event asks. */
    private boolean copyingMarkup;

    /** A selected node is written as it arrives once the copies hold more than {@code spillBytes}. */
    PendingResults(Lines lines, long spillBytes) {
        this.lines = lines;
        this.spillBytes = spillBytes;
    }

    /** Opens an element whose start tag begins with the head, and goes on in {@link #markup}. */
    void openElement(Selected selected, int depth, byte[] head) {
        selected.drain((verdict, query) -> open(new Candidate(query, depth, markup, head), verdict));
    }

    /** Opens a text or attribute, whose characters will go to {@link #value}. */
    void openValue(Selected selected, int depth) {
        selected.drain((verdict, query) -> open(new Candidate(query, depth, value, NO_HEAD), verdict));
    }

    private void open(Candidate candidate, PendingTruth verdict) {
        open.add(candidate);
        copyingMarkup |= candidate.copy.equals(markup);
        verdict.listen(candidate);
    }

    boolean isCopyingMarkup() {
        return copyingMarkup;
    }

    boolean isCopyingValue() {
        return !open.isEmpty() && open.get(open.size() - 1).copy.equals(value);
    }

    /** Closes the node at this depth. */
    void close(int depth) throws IOException {
        for (int i = open.size() - 1; i >= 0 && open.get(i).depth == depth; i--) {
            Candidate candidate = open.remove(i);
            hasDropped = true;
            if (candidate.equals(spilling)) {
                candidate.copy.copyTo(lines.more(), candidate.from);
                lines.end();
                spilling = null;
            } else if (candidate.truth == Truth.TRUE && isNext(i, depth)) {
                lines.start(candidate.query).write(candidate.bytes);
                candidate.copy.copyTo(lines.more(), candidate.from);
                lines.end();
            } else if (!candidate.isDropped()) {
                setAside(candidate);
            }
        }
    }

    /** Returns whether nothing has to be written before the candidate that was at this index. */
    private boolean isNext(int index, int depth) {
        return spilling == null && ready.isEmpty() && (index == 0 || open.get(index - 1).depth != depth);
    }

    private void setAside(Candidate candidate) {
        candidate.bytes = candidate.copy.joined(candidate.bytes, candidate.from);
        candidate.isSetAside = true;
        asideBytes += candidate.bytes.length + OVERHEAD;
        if (candidate.truth == Truth.TRUE) {
            ready.add(candidate);
        }
    }

    /** Returns whether no node is open, waiting or just closed, as in most of a document. */
    boolean isIdle() {
        return !hasDropped && asideBytes == 0 && open.isEmpty();
    }

    /** Returns the bytes that are held. */
    long size() {
        return asideBytes + markup.size() + value.size();
    }

    /** Writes what can be written, and lets go of what is no longer needed. */
    void settle() throws IOException {
        if (!ready.isEmpty() && spilling == null) {
            writeReady();
        }
        if (markup.size() + value.size() > spillBytes) {
            spill();
        }
        if (hasDropped) {
            hasDropped = false;
            open.removeIf(Candidate::isDropped);
            copyingMarkup = !open.isEmpty() && open.get(0).copy.equals(markup);
            trim(markup);
            trim(value);
        }
    }

    private void writeReady() throws IOException {
        ready.sort(Comparator.comparingLong(candidate -> candidate.order));
        for (Candidate candidate : ready) {
            lines.start(candidate.query).write(candidate.bytes);
            lines.end();
            asideBytes -= candidate.bytes.length + OVERHEAD;
        }
        ready.clear();
    }

    private void spill() throws IOException {
        if (spilling == null && !open.isEmpty() && open.get(0).truth == Truth.TRUE) {
            spilling = open.get(0);
            lines.start(spilling.query).write(spilling.bytes);
        }
        if (spilling != null) {
            spilling.copy.copyTo(lines.more(), spilling.from);
            spilling.from = spilling.copy.end();
            hasDropped = true;
        }
    }

    private void trim(XmlBuffer copy) {
        long needed = Long.MAX_VALUE;
        for (Candidate candidate : open) {
            needed = candidate.copy.equals(copy) ? Math.min(needed, candidate.from) : needed;
        }
        if (needed == Long.MAX_VALUE) {
            copy.clear();
        } else {
            copy.discardBefore(needed);
        }
    }

    /** Returns the queries that met a dynamic error. */
    BitSet failed() {
        return failed;
    }
}
