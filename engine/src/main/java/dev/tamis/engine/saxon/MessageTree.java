package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.read.Overflow;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.variables.Context;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import net.sf.saxon.om.NamePool;
import net.sf.saxon.om.NamespaceUri;
import net.sf.saxon.om.NodeInfo;
import org.jspecify.annotations.Nullable;

/** One message as a Saxon tree, in one sandbox. It belongs to the thread that matches the message. */
final class MessageTree {
    private final Sandbox sandbox;
    private final Payload payload;
    private final LongConsumer room;
    private final Map<String, NamespaceUri> uris = new HashMap<>();
    private final List<String> unlisted = new ArrayList<>();
    private @Nullable NodeInfo document;
    private @Nullable EvaluationFailure failure;
    private Context variables = Context.EMPTY;

    MessageTree(Sandbox sandbox, Payload payload) {
        this(sandbox, payload, bytes -> {});
    }

    /** Takes what to tell of the tree's bytes as it grows. */
    MessageTree(Sandbox sandbox, Payload payload, LongConsumer room) {
        this.room = room;
        this.sandbox = sandbox;
        this.payload = payload;
    }

    Sandbox sandbox() {
        return sandbox;
    }

    /** Counts memory for the tree, or throws {@link Overflow}. */
    void grow(long bytes) {
        room.accept(bytes);
    }

    Context variables() {
        return variables;
    }

    /** Sets what the evaluations that follow read as the subscriber's context, and returns this tree. */
    MessageTree reading(Context context) {
        variables = context;
        return this;
    }

    /** Returns the document node, fit for every query compiled so far. */
    NodeInfo document() {
        if (failure != null) {
            throw failure;
        }
        if (document == null || isStale()) {
            uris.clear();
            unlisted.clear();
            try {
                document = TreeBuilder.document(this, payload);
            } catch (NamePool.NamePoolLimitException e) {
                failure = EvaluationFailure.overLimit(
                        "the message has more different names than Saxon can hold, a million");
                throw failure;
            } catch (OutOfMemoryError | Overflow e) {
                failure = EvaluationFailure.messageTooLarge();
                throw failure;
            }
        }
        return document;
    }

    /** A query compiled since the tree was built may have listed one of its URIs, and would not know the stand-in. */
    private boolean isStale() {
        for (String uri : unlisted) {
            if (NamespaceTable.listed(uri) != null) {
                return true;
            }
        }
        return false;
    }

    /** Returns the one object that stands for the URI in all that is made from this message. */
    NamespaceUri uri(@Nullable String text) {
        return text == null ? NamespaceUri.NULL : uris.computeIfAbsent(text.trim(), this::resolve);
    }

    /** As {@link #uri}, for one that the message declares, which counts towards the tree. */
    NamespaceUri declared(@Nullable String text) {
        if (text != null && !uris.containsKey(text.trim())) {
            grow(Sandbox.bytesForReading(text));
        }
        return uri(text);
    }

    private NamespaceUri resolve(String uri) {
        NamespaceUri listed = NamespaceTable.listed(uri);
        if (listed != null) {
            return listed;
        }
        unlisted.add(uri);
        return sandbox.privateUri(uri);
    }
}
