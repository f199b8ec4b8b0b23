package dev.tamis.engine.tape;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.paths.LazyDfa;
import dev.tamis.engine.paths.Need;
import dev.tamis.engine.paths.NodeLabels;
import dev.tamis.engine.paths.Shedding;
import dev.tamis.engine.paths.State;
import dev.tamis.engine.read.EventView;
import dev.tamis.engine.read.Events;
import dev.tamis.engine.read.Format;
import dev.tamis.engine.read.MessageReader;
import dev.tamis.engine.read.Overflow;
import dev.tamis.engine.read.Payload;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Objects;
import java.util.Queue;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** Runs the automaton over a message's events, and writes the nodes that it wants to the tape. */
public final class Recorder implements Events {
    private final LazyDfa dfa;
    private final NodeLabels labels;
    private final Tape tape;
    private final PathListener arrivals;
    private final Surroundings surroundings;

    /** The open nodes. A run of text is one while it lasts. Like the tape's, this array is new for each message. */
    private State[] states = {};

    private int[] nodes = new int[32];
    private boolean[] arrays = new boolean[32];
    private int top;

    /** The depth of the next node. Unlike {@code top}, it does not count arrays. */
    private int depth;

    private int openWantingText;
    private int openWantingWords;
    private boolean inTextNode;
    /** The state for the value of the attribute or key just offered. */
    private State offered;

    /** The state of a string that is being decoded, and so is not on the tape yet. */
    private @Nullable State reading;

    /** The state of the node in whose facets the room ran out. */
    private @Nullable State measuring;

    private Format format = Format.JSON;

    /** Collects a JSON message during its one parse, if there are patterns, and is then recorded after it. */
    private final EventView view;

    private boolean viewing;
    private PathOrigin origin = PathOrigin.BODY;

    /** A node whose text some path reads as JSON, and the state that this starts in. */
    private record Embedded(int holder, State state) {}

    private final Queue<Embedded> embedded = new ArrayDeque<>();

    public Recorder(LazyDfa dfa, Tape tape, PathListener arrivals) {
        this.dfa = dfa;
        this.labels = dfa.labels();
        this.tape = tape;
        this.arrivals = arrivals;
        this.surroundings = new Surroundings(this, dfa, tape);
        this.offered = dfa.nowhere();
        this.view = new EventView(dfa::wantsEventKey, tape.room.most() / 2);
    }

    /** Records a message on the tape, which must be clear, or throws {@link Overflow}. */
    public Format record(Payload payload, MessageReader reader) {
        states = new State[16];
        top = -1;
        depth = 0;
        openWantingText = 0;
        openWantingWords = 0;
        inTextNode = false;
        embedded.clear();
        reading = null;
        measuring = null;
        surroundings.record(payload, reader);
        recordBody(PathOrigin.BODY, payload, reader);
        if (viewing) {
            viewing = false;
            origin = PathOrigin.EVENT;
            view.tell(this);
        }
        while (!embedded.isEmpty()) {
            recordEmbedded(embedded.remove(), reader);
        }
        return format;
    }

    /**
     * Sheds the paths that made the last recording run out of room, and returns a recorder that does without them.
     *
     * @param share how much of the heaviest path's weight another must have to go with it
     */
    public Recorder shedding(Shedding shed, double share) {
        Heaviest heaviest = new Heaviest(dfa, shed);
        if (viewing) {
            heaviest.shedKeys(view, reading != null, tape, share);
        }
        if (reading != null) {
            heaviest.addString(reading, Arrays.asList(states).subList(0, top + 1), tape);
        }
        if (reading != null || !viewing || view.bytes() <= tape.room.used()) {
            heaviest.sample(tape);
        }
        if (measuring != null) {
            heaviest.addNumbers(measuring, tape);
        }
        heaviest.shed(share);
        view.begin(format);
        return new Recorder(dfa.without(shed), tape, arrivals);
    }

    @Override
    public void begin(Format found) {
        format = found;
        viewing = found == Format.JSON
                && origin == PathOrigin.BODY
                && dfa.start(PathOrigin.EVENT).matters();
        if (viewing) {
            view.begin(found);
        }
        if (found == Format.XML && origin == PathOrigin.BODY) {
            pushOrigin(PathOrigin.DOCUMENT, dfa.start(PathOrigin.DOCUMENT), Tape.XML);
        } else if (found == Format.XML) {
            push(dfa.nowhere(), Tape.XML, Tape.NONE);
        }
    }

    @Override
    public boolean startElement(String namespace, String name) {
        endText();
        if (openWantingWords > 0) {
            tape.text.markStartTag(name);
        }
        if (top == 0 && origin == PathOrigin.PREVIOUS) {
            pushOrigin(origin, dfa.start(origin), Tape.XML);
        } else if (top == 0) {
            pushOrigin(PathOrigin.BODY, dfa.step(states[0], labels.of(NodeKind.ELEMENT, namespace, name)), Tape.XML);
        } else {
            push(child(NodeKind.ELEMENT, namespace, name), Tape.XML);
        }
        if (states[top].need() == Need.MARKUP) {
            tape.markup.keep(nodes[top], top);
        }
        return states[top].leadsTo(NodeKind.ATTRIBUTE);
    }

    @Override
    public void namespace(String prefix, String uri) {
        tape.markup.declare(top, prefix, uri);
    }

    @Override
    public boolean wantsMarkup() {
        return tape.markup.isRecording();
    }

    @Override
    public void markup(XMLStreamReader event) {
        int before = tape.markup.length();
        tape.markup.add(event, inTextNode ? top - 1 : top);
        tape.room.take((long) Tape.CHARACTER_BYTES * (tape.markup.length() - before));
    }

    @Override
    public boolean attribute(String namespace, String name) {
        offered = child(NodeKind.ATTRIBUTE, namespace, name);
        if (offered.need().compareTo(Need.VALUE) >= 0) {
            return true;
        }
        leaf(offered, Tape.XML, null);
        return false;
    }

    @Override
    public void attributeValue(String value) {
        leaf(offered, Tape.XML, value);
    }

    @Override
    public boolean wantsText() {
        return openWantingText > 0 || inTextNode || states[top].leadsTo(NodeKind.TEXT);
    }

    @Override
    public void text(char[] characters, int start, int length) {
        if (!inTextNode && length > 0 && states[top].leadsTo(NodeKind.TEXT)) {
            push(dfa.step(states[top], NodeLabels.of(NodeKind.TEXT)), Tape.XML);
            inTextNode = true;
        }
        if (openWantingText > 0) {
            tape.keepText(characters, start, length);
        }
    }

    @Override
    public void textBreak() {
        endText();
    }

    @Override
    public void endElement() {
        endText();
        tape.markup.leave(top);
        pop();
        if (openWantingWords > 0) {
            tape.text.markEndTag();
        }
    }

    @Override
    public boolean key(String key) {
        if (tape.objects.isRecording()) {
            tape.room.take((long) Tape.CHARACTER_BYTES * (key.length() + 4));
            tape.objects.writer().key(key);
        }
        boolean isAttribute = key.startsWith("@");
        NodeKind kind = isAttribute ? NodeKind.ATTRIBUTE : NodeKind.ELEMENT;
        offered = states[top].leadsTo(kind)
                ? dfa.step(states[top], labels.of(kind, isAttribute ? key.substring(1) : key))
                : dfa.nowhere();
        return (viewing && view.key(key)) || offered.matters() || openWantingWords > 0;
    }

    @Override
    public void startObject() {
        if (viewing) {
            view.startObject();
        }
        if (top < 0) {
            pushOrigin(origin, dfa.start(origin), Tape.OBJECT);
        } else {
            push(stateOfValue(), Tape.OBJECT);
        }
        tape.objects.start(keptObject());
    }

    @Override
    public void endObject() {
        if (viewing) {
            view.endObject();
        }
        tape.objects.end(keptObject());
        pop();
    }

    @Override
    public void startArray() {
        if (viewing) {
            view.startArray();
        }
        if (tape.objects.isRecording()) {
            tape.objects.writer().startArray();
        }
        push(stateOfValue(), Tape.ARRAY);
    }

    @Override
    public void endArray() {
        if (viewing) {
            view.endArray();
        }
        if (tape.objects.isRecording()) {
            tape.objects.writer().endArray();
        }
        pop();
    }

    @Override
    public boolean wantsString() {
        State state = stateOfValue();
        boolean wanted =
                state.need().compareTo(Need.VALUE) >= 0 || openWantingWords > 0 || (viewing && view.wantsString());
        reading = wanted ? state : null;
        return wanted;
    }

    @Override
    public void expectString(int length) {
        // A short string that finds the tape full is not to blame.
        reading = Heaviest.isLong((long) Tape.CHARACTER_BYTES * length, tape) ? reading : null;
        tape.room.requireForString(length);
    }

    @Override
    public void scalar(Scalar type, char[] characters, int start, int length) {
        reading = null;
        if (viewing) {
            view.scalar(type, characters, start, length);
        }
        if (tape.objects.isRecording()) {
            tape.objects.writer().scalar(type, characters, start, length);
        }
        State state = stateOfValue();
        if (type == Scalar.NULL) {
            leaf(state, Tape.NULL, null);
            return;
        }
        leaf(
                state,
                type == Scalar.STRING ? Tape.STRING : Tape.SCALAR,
                state.need().compareTo(Need.VALUE) >= 0 ? new String(characters, start, length) : null);
        if (openWantingWords > 0) {
            tape.keepText(characters, start, length);
            tape.endValue();
        }
    }

    void recordBody(PathOrigin at, Payload payload, MessageReader reader) {
        origin = at;
        if (reader.read(payload, this) == Format.XML) {
            pop();
        }
    }

    /** Records the JSON as the one member of an object that is not on the tape. */
    private void recordEmbedded(Embedded json, MessageReader reader) {
        String text = Objects.requireNonNull(tape.value(json.holder())).text(TextReading.TEXT);
        int root = tape.size();
        // The mark of a tag at the end of the buffer must not be taken for the end of a value here.
        tape.text.markValue();
        push(dfa.nowhere(), Tape.OBJECT, Tape.NONE);
        offered = json.state();
        boolean isWanted = offered.need() != Need.NOTHING;
        if (reader.readIfJson(text, this) && isWanted) {
            tape.embedded.put(json.holder(), root);
        }
        pop();
    }

    private State child(NodeKind kind, String namespace, String name) {
        return states[top].leadsTo(kind) ? dfa.step(states[top], labels.of(kind, namespace, name)) : dfa.nowhere();
    }

    /** Returns the open object's node if its text is needed, which includes its words, so that no key is skipped. */
    private int keptObject() {
        return states[top].need() == Need.MARKUP ? nodes[top] : Tape.NONE;
    }

    private State stateOfValue() {
        return arrays[top] ? states[top] : offered;
    }

    void leaf(State state, byte type, @Nullable String value) {
        int node = arrive(state, type, false);
        if (node != Tape.NONE) {
            if (value != null) {
                tape.setValue(node, value);
            }
            complete(state, node);
        }
        leave(state);
    }

    void pushOrigin(PathOrigin at, State state, byte type) {
        push(state, type, arrive(state, type, true));
        tape.setOrigin(at, nodes[top]);
    }

    private void push(State state, byte type) {
        push(state, type, arrive(state, type, false));
    }

    private void push(State state, byte type, int node) {
        if (++top == states.length) {
            states = Arrays.copyOf(states, top * 2);
        }
        if (top == nodes.length) {
            nodes = Arrays.copyOf(nodes, top * 2);
            arrays = Arrays.copyOf(arrays, top * 2);
        }
        states[top] = state;
        nodes[top] = node;
        arrays[top] = type == Tape.ARRAY;
        countOpen(state, 1);
    }

    void pop() {
        State state = states[top];
        countOpen(state, -1);
        if (nodes[top] != Tape.NONE) {
            complete(state, nodes[top]);
        }
        top--;
        leave(state);
    }

    private void countOpen(State state, int change) {
        depth += arrays[top] ? 0 : change;
        // An array has no text of its own, so that of each item can leave the tape with it.
        if (!arrays[top] && state.need().compareTo(Need.VALUE) >= 0) {
            openWantingText += change;
            openWantingWords += state.need().compareTo(Need.WORDS) >= 0 ? change : 0;
        }
    }

    private int arrive(State state, byte type, boolean always) {
        if (dfa.isFirstVisit(state)) {
            arrivals.reached(state);
        }
        return always || state.need() != Need.NOTHING ? tape.open(state, type, depth) : Tape.NONE;
    }

    private void complete(State state, int node) {
        tape.close(node);
        if (state.facets().length > 0) {
            try {
                arrivals.completed(node, state.facets());
            } catch (Overflow e) {
                measuring = state;
                throw e;
            }
        }
        if (state.isPassing()) {
            tape.drop(node, openWantingText == 0);
        } else if (state.leadsTo(NodeKind.JSON) && state.need().compareTo(Need.VALUE) >= 0 && tape.hasValue(node)) {
            embedded.add(new Embedded(node, dfa.step(state, NodeLabels.JSON)));
        }
    }

    /** The items of an array share its state, which must last until the array ends. */
    private void leave(State state) {
        if (top < 0 || !arrays[top]) {
            dfa.leave(state);
        }
    }

    private void endText() {
        if (inTextNode) {
            inTextNode = false;
            pop();
        }
    }
}
