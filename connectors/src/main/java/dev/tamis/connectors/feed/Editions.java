package dev.tamis.connectors.feed;

import dev.tamis.broker.feed.Feed.Identity;
import dev.tamis.broker.feed.FeedPoller.Edition;
import dev.tamis.broker.feed.FeedPoller.Item;
import dev.tamis.broker.feed.FeedPoller.Validators;
import dev.tamis.connectors.feed.repair.Decoding;
import dev.tamis.connectors.feed.repair.Defect;
import dev.tamis.engine.read.ItemPath;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.MessageSplitter;
import dev.tamis.engine.read.Piece;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.read.XmlElement;
import dev.tamis.engine.value.Times;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** Cuts a feed's document into its items. */
final class Editions {
    private static final int MOST_ITEMS = 20_000;

    /** Each item gets a copy of the namespaces and the base URL around it, so items can outgrow their document. */
    private static final int MOST_ITEM_BYTES = 64 << 20;

    private static final int TITLE_CHARACTERS = 200;
    private static final Pattern JSON = Pattern.compile("\\s*+\\{\\s*+[\"}]");

    private Editions() {}

    /** Throws {@link MalformedInput} if the document is no feed, or over a limit. */
    static Edition of(Fetched feed, Identity identity) {
        Set<Defect> damage = EnumSet.noneOf(Defect.class);
        String text = Decoding.text(feed.body(), feed.charset(), damage);
        if (JSON.matcher(text).lookingAt()) {
            JsonFeed json = JsonFeed.read(text);
            Map<ItemContent, Piece> pieces = json.items(feed.url(), MOST_ITEMS + 1);
            requireRoom(pieces.size(), 0);
            return edition(json.title(), items(pieces, identity, feed), damage, feed);
        }
        Document document = Document.read(text, damage);
        XmlElement root = document.root();
        if (!Set.of("rss", "RDF", "feed", "entry").contains(root.localName())) {
            throw new MalformedInput(1, 1, "its root element is <" + root.localName() + ">", false);
        }
        return edition(
                Dialects.title(channel(root)), items(pieces(document, feed.url()), identity, feed), damage, feed);
    }

    private static Edition edition(String title, List<Item> items, Set<Defect> damage, Fetched feed) {
        boolean cutOff = damage.contains(Defect.CUT_OFF);
        return new Edition(
                title.replaceFirst("(.{" + TITLE_CHARACTERS + "}).+", "$1..."),
                items,
                damage.stream().map(Defect::words).toList(),
                cutOff,
                // A copy that was cut off on its way may bear the validators of the whole.
                cutOff ? Validators.NONE : feed.validators());
    }

    private static List<Item> items(Map<ItemContent, Piece> pieces, Identity identity, Fetched feed) {
        List<ItemContent> stories = new ArrayList<>(pieces.keySet());
        if (identity == Identity.LINK) {
            Set<String> links = new HashSet<>();
            stories.removeIf(story -> !story.link().isEmpty() && !links.add(story.link()));
        }
        // Feeds put the newest first, unless their dates say otherwise.
        Collections.reverse(stories);
        if (stories.stream().allMatch(story -> Times.parse(story.date()) != null)) {
            stories.sort(Comparator.comparing(story -> Objects.requireNonNull(Times.parse(story.date()))));
        }
        Identities identities = new Identities(identity, stories, feed.at());
        return stories.stream()
                .map(story -> identities.item(
                        story, Objects.requireNonNull(pieces.get(story)).payload(story.headers(), Set.of())))
                .toList();
    }

    /** Takes each item twice, in the same order: from the tree for what it says, and from the text for its XML. */
    private static Map<ItemContent, Piece> pieces(Document document, String url) {
        XmlElement root = document.root();
        Map<ItemContent, Piece> pieces = new LinkedHashMap<>();
        long bytes = 0;
        String name = Set.of("feed", "entry").contains(root.localName()) ? "entry" : "item";
        MessageSplitter splitter = MessageSplitter.each(
                new ItemPath("//" + name),
                new ByteArrayInputStream(document.xml().bytes()),
                ReadLimits.DEFAULT);
        XmlElement channel = channel(root);
        List<XmlElement> candidates = new ArrayList<>();
        addAll(root, name, candidates);
        for (XmlElement item : candidates) {
            Piece piece = Objects.requireNonNull(splitter.next());
            bytes += piece.bytes().length;
            if (isItem(item, root, channel)) {
                ItemContent story = Dialects.story(item, url);
                pieces.putIfAbsent(story, piece);
                bytes += story.link().length();
            }
            requireRoom(pieces.size(), bytes);
        }
        return pieces;
    }

    private static void requireRoom(int items, long bytes) {
        if (items > MOST_ITEMS || bytes > MOST_ITEM_BYTES) {
            String reason = "its items are over the limit of %,d, or of %,d bytes";
            throw new MalformedInput(1, 1, reason.formatted(MOST_ITEMS, MOST_ITEM_BYTES), true);
        }
    }

    private static XmlElement channel(XmlElement root) {
        return root.childrenIgnoringCase("channel").findFirst().orElse(root);
    }

    private static void addAll(XmlElement element, String name, List<XmlElement> found) {
        if (element.localName().equals(name)) {
            found.add(element);
        }
        element.children().forEach(child -> addAll(child, name, found));
    }

    /**
     * RSS 1.0 has its items beside the channel and the others within it, but feeds mix that up. They also lie deeper,
     * in a wrapper or in an element that was left open, where only the namespace tells them from a module's.
     */
    private static boolean isItem(XmlElement candidate, XmlElement root, XmlElement channel) {
        XmlElement parent = candidate.parent();
        for (XmlElement outer = parent; outer != null; outer = outer.parent()) {
            if (outer.localName().equals(candidate.localName())) {
                return false;
            }
        }
        return parent == null
                || parent.equals(root)
                || parent.localName().equals("channel")
                || candidate.namespace().equals(channel.namespace());
    }
}
