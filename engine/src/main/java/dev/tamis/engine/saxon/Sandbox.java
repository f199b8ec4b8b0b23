package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.read.XmlInput;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Queue;
import java.util.WeakHashMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import net.sf.saxon.Configuration;
import net.sf.saxon.event.Receiver;
import net.sf.saxon.expr.parser.TypeChecker;
import net.sf.saxon.lib.CollationURIResolver;
import net.sf.saxon.lib.Feature;
import net.sf.saxon.lib.Logger;
import net.sf.saxon.om.FingerprintedQName;
import net.sf.saxon.om.NamespaceUri;
import net.sf.saxon.om.NodeName;
import net.sf.saxon.om.StructuredQName;
import net.sf.saxon.regex.RegularExpression;
import net.sf.saxon.str.UnicodeString;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.type.TypeHierarchy;
import org.jspecify.annotations.Nullable;

/** A Saxon that reads nothing from outside, prints nothing, and charges its work to the thread's {@link Meter}. */
public final class Sandbox extends Configuration {
    private static final String UNICODE_COLLATIONS = "http://www.w3.org/2013/collation/UCA";

    /** A quarter of what Saxon's pool can hold, which leaves the rest for the messages being read. */
    private static final int LAST_FINGERPRINT = 1 << 18;

    private static final int BYTES_FOR_EACH_NAME = 128;

    /** What a new name takes here and in the parser, while its message is being read. */
    private static final int BYTES_FOR_READING_A_NAME = 320;

    /** Saxon's pool compares a name with each that has its hash code, so a message of such names takes quadratic time. */
    private static final int MOST_NAMES_OF_ONE_HASH = 256;

    private static final Pattern LONG_NAME = Pattern.compile("[^\\s'\"(){}\\[\\]/,<>=]{48,}");

    private final TypeChecker lenient = new LenientComparisons();
    private final Map<Object, Object> queries = Collections.synchronizedMap(new WeakHashMap<>());
    private final Map<String, NamespaceUri> privateUris = new ConcurrentHashMap<>();
    private final Map<Integer, Integer> namesByHash = new ConcurrentHashMap<>();
    private final Queue<XmlInput> idleInputs = new ArrayBlockingQueue<>(16);
    private final AtomicLong roomForNames;
    private final ReadLimits limits;
    private final Runnable whenFull;

    public Sandbox(ReadLimits limits) {
        this(limits, Sandboxes.NAME_BYTES, () -> {});
    }

    Sandbox(ReadLimits limits, long nameBytes, Runnable whenFull) {
        this.whenFull = whenFull;
        this.limits = limits;
        this.roomForNames = new AtomicLong(nameBytes);
        setConfigurationProperty(Feature.ALLOWED_PROTOCOLS, "");
        setConfigurationProperty(Feature.ALLOW_EXTERNAL_FUNCTIONS, false);
        setResourceResolver(request -> {
            throw new XPathException("nothing outside the message can be read");
        });
        // Saxon's own collation URIs can name any Java class.
        CollationURIResolver standard = getCollationURIResolver();
        setCollationURIResolver((uri, config) ->
                uri.startsWith(UNICODE_COLLATIONS) ? standard.resolve(withLanguage(uri), config) : null);
        setErrorReporterFactory(config -> error -> {});
        setLogger(new Logger() {
            @Override
            public void println(String message, int severity) {}
        });
        setDefaultLanguage("en");
    }

    /** Without a language Saxon would take that of Java's default locale, and machines would differ in what matches. */
    private static String withLanguage(String collation) {
        if (collation.contains("?lang=") || collation.contains(";lang=")) {
            return collation;
        }
        return collation + (collation.contains("?") ? ";" : "?") + "lang=en";
    }

    boolean isFull() {
        return roomForNames.get() < 0 || getNamePool().getUnprefixedQName(LAST_FINGERPRINT) != null;
    }

    /** Keeps a compiled query for as long as its owner is reachable. */
    void keep(Object owner, Object query) {
        queries.put(owner, query);
    }

    @Nullable
    Object kept(Object owner) {
        return queries.get(owner);
    }

    /** Tells the room of what a new name takes, before it is learned. */
    NodeName name(String prefix, NamespaceUri uri, String local, LongConsumer room) {
        int fingerprint = getNamePool().getFingerprint(uri, local);
        if (fingerprint < 0) {
            room.accept(bytesForReading(local));
            learn(local);
            countHash(new StructuredQName("", uri, local).hashCode());
            fingerprint = getNamePool().allocateFingerprint(uri, local);
        }
        return new FingerprintedQName(prefix, uri, local, fingerprint);
    }

    /** The sandbox is full well before the limit, so that only the message that brings such names meets it. */
    private void countHash(int hash) {
        int names = namesByHash.merge(hash, 1, Integer::sum);
        if (names > MOST_NAMES_OF_ONE_HASH / 2) {
            roomForNames.set(-1);
        }
        if (names > MOST_NAMES_OF_ONE_HASH) {
            throw EvaluationFailure.overLimit("the message has too many names with one hash code");
        }
    }

    /** Returns this sandbox's stand-in for a URI that Saxon's own table lacks. */
    NamespaceUri privateUri(String uri) {
        return privateUris.computeIfAbsent(uri, unknown -> {
            learn(unknown);
            return NamespaceTable.unlisted(unknown);
        });
    }

    /** Counts a name that Saxon has not seen before. */
    void learn(String name) {
        spend(BYTES_FOR_EACH_NAME + 4L * name.length());
    }

    /** Counts what may be long names in a query. The limit on their number is enough for short ones. */
    void learnLongNames(String query) {
        spend(LONG_NAME
                .matcher(query)
                .results()
                .mapToLong(name -> name.end() - name.start())
                .sum());
    }

    private void spend(long bytes) {
        long before = roomForNames.getAndAdd(-bytes);
        if (before >= 0 && before < bytes) {
            whenFull.run();
        }
    }

    static long bytesForReading(String name) {
        return BYTES_FOR_READING_A_NAME + 4L * name.length();
    }

    /** Lends out a way to open XML, which is costly to make and not thread-safe. */
    <T> T reading(Function<XmlInput, T> work) {
        XmlInput input = Objects.requireNonNullElseGet(idleInputs.poll(), () -> new XmlInput(limits));
        T result = work.apply(input);
        idleInputs.offer(input);
        return result;
    }

    @Override
    public TypeChecker getTypeChecker(boolean xpath1) {
        // XPath 1.0 raises no error for text that is no number, so it has nothing to be lenient about.
        return xpath1 ? super.getTypeChecker(true) : lenient;
    }

    /** Every pass of Saxon's compiler asks for this all the time, which makes it the place to meter them. */
    @Override
    public TypeHierarchy getTypeHierarchy() {
        Meter.tickIfRunning();
        return super.getTypeHierarchy();
    }

    @Override
    public RegularExpression compileRegularExpression(
            UnicodeString regex, String flags, String hostLanguage, List<String> warnings) throws XPathException {
        // What follows a semicolon is Saxon's own, and can choose an engine that cannot be metered.
        if (flags.contains(";")) {
            throw new XPathException("Invalid character ';' in regular expression flags", "FORX0001");
        }
        return new MeteredRegex(super.compileRegularExpression(regex, flags, hostLanguage, warnings));
    }

    /** A serialization method in a namespace would name a Java class. */
    @Override
    public Receiver makeEmitter(String method, Properties properties) throws XPathException {
        throw new XPathException("Unknown serialization method " + method, "SEPM0016");
    }
}
