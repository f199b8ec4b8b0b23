package dev.tamis.connectors.feed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.broker.feed.Feed.Identity;
import dev.tamis.broker.feed.FeedPoller.Edition;
import dev.tamis.broker.feed.FeedPoller.Item;
import dev.tamis.broker.feed.FeedPoller.Validators;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.Payload;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EditionsTest {
    private static final Instant NOW = Instant.parse("2026-02-01T12:00:00Z");
    private static final String THREE = """
            <?xml version="1.0" encoding="UTF-8"?>
            <rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Quay</title>
            <item><title>Marée</title><guid isPermaLink="false">3</guid><dc:creator>Zoë</dc:creator></item>
            <!-- <item> -->
            <item><title>Fog &amp; rain</title><guid>2</guid><description><![CDATA[<b>Thick</b> & wet]]></description></item>
            <item><title>Calm</title><guid>1</guid><enclosure url="a.mp3?x=1&amp;y=2" length='3'/></item>
            </channel></rss>""";

    @ParameterizedTest
    @ValueSource(strings = {"""
        <rss version="2.0" xmlns:c="http://purl.org/rss/1.0/modules/content/"><channel><title>Quay</title><item>
          <title>Tide &amp; time</title><link>/a b</link><pubDate>Sat, 31 Jan 2026 07:00:00 -0500</pubDate>
          <description>&lt;p>High&lt;/p>&lt;p>wa&lt;b>ter&lt;/b>&lt;script>x()&lt;/script></description>
          <c:encoded><![CDATA[5&nbsp;m &lt; 6]]></c:encoded><category>Sea</category></item></channel></rss>""", """
        <r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
            xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Quay</title></channel>
          <item r:about="urn:1"><dc:title>Other</dc:title><title>Tide &amp;amp; time</title><link>http://quay.test/a b</link>
          <dc:date>2026-01-31T13:00:00+01:00</dc:date><description>High<br/>water</description>
          <dc:description>5 m &lt; 6</dc:description><dc:subject>Sea</dc:subject></item></r:RDF>""", """
        <feed xmlns="http://www.w3.org/2005/Atom" xml:base="/x/"><title>Quay</title><entry>
          <source><title>Other</title></source><title type="html">Tide &amp;amp; &lt;i>time&lt;/i></title>
          <link rel="replies" href="no"/><link href="../a b"/>
          <updated>2026-02-01T00:00:00Z</updated><published>2026-01-31T12:00:00Z</published>
          <summary type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>High</p>wa<b>ter</b></div></summary>
          <content>5 m &lt; 6</content><category term="Sea"/></entry></feed>""", """
        <feed version="0.3" xmlns="http://purl.org/atom/ns#"><title>Quay</title><entry><title>Tide &amp; time</title>
          <link rel="alternate" href="//quay.test/a b"/><issued>2026-01-31T12:00:00Z</issued>
          <summary type="text/html" mode="escaped">High &lt;u>water&lt;/u></summary>
          <content type="text/plain" mode="base64">NSBtIDwgNg==</content><category>Sea</category></entry></feed>""", """
        {"version":"https://jsonfeed.org/version/1.1","title":"Quay","items":[7,{"id":"1","title":"Tide & time",
          "url":"/a b","external_url":"/no","date_modified":"2026-02-01T00:00:00Z","date_published":"2026-01-31T07:00:00-05:00",
          "summary":"High water","content_html":"<p>5 m &lt; 6</p>","content_text":"5 m < 6","tags":["Sea",{}]}]}""", """
        \uFEFF{"items":[{"id":1,"title":"Tide & time","url":null,"attachments":[{"url":"a b"}],"tags":["Sea"],
          "date_modified":"2026-01-31T12:00:00Z","summary":"High water","content_html":"5 m &lt; <b>6</b>"}],
          "title":"Quay","version":"https://jsonfeed.org/version/1"}"""})
    void everyDialectGivesTheSameHeaders(String feed) {
        Edition edition = read(feed);

        assertThat(edition.title()).isEqualTo("Quay");
        assertThat(edition.repairs()).isEmpty();
        assertThat(only(edition).headers())
                .isEqualTo(Map.of(
                        "title", "Tide & time",
                        "link", "http://quay.test/a b",
                        "date", "2026-01-31T12:00:00Z",
                        "text", "Tide & time\nHigh water\n5 m < 6\nSea"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Sat, 31 Jan 2026 13:00:00 CET  | 2026-01-31T12:00:00Z
            Fri, 31 Jul 2026 14:00 CEST    | 2026-07-31T12:00:00Z
            31 Jan 2026 22:30:00 ACDT      | 2026-01-31T12:00:00Z
            Sat, 31 Jan 2026 03:00:00 AKST | 2026-01-31T12:00:00Z
            Sat, 31 Jan 2026 17:30:00 IST  | Sat, 31 Jan 2026 17:30:00 IST
            noon CET                       | noon CET
            """)
    void aZoneIsReadByItsNameUnlessThatIsAmbiguous(String written, String expected) {
        Edition edition = read(rss("<item><title>a</title><pubDate>" + written + "</pubDate></item>"));

        assertThat(only(edition).headers()).containsEntry("date", expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <title>Option&lt;broadcast::Sender> safely</title>                 | Option<broadcast::Sender> safely
            <title>Option<broadcast::Sender> safely</title>                    | Option<broadcast::Sender> safely
            <title>Map<Key<T>> or <b>not</b></title>                           | Map<Key<T>> or not
            <title><![CDATA[From <brian@example.org>]]></title>                | From <brian@example.org>
            <title><![CDATA[<b>From</b> <a@example.org>,<br>Vec<T>]]></title>  | From <a@example.org>, Vec<T>
            <title><![CDATA[<div> &amp; <img> &#8211; a<b or c>d]]></title>    | <div> & <img> – a<b or c>d
            <title><![CDATA[A stray </div> in R&D]]></title>                   | A stray </div> in R&D
            <title><![CDATA[<img src=x>New<o:p></o:p> <br/>day]]></title>      | New day
            <title type='html'><![CDATA[<p>See <https://a.test> Rc<T>]]></title> | See <https://a.test> Rc<T>
            <description><![CDATA[<p>By <ann@example.org><x-y a=1>]]></description> | By <ann@example.org>
            """)
    void angleBracketsThatAreNoTagsStay(String field, String text) {
        assertThat(only(read(rss("<item>" + field + "</item>"))).headers()).containsEntry("text", text);
    }

    @Test
    void anItemIsItsOwnXmlWithItsNamespacesAndTheOldestComesFirst() {
        assertThat(new String(read(THREE).items().get(2).message().bytes(), UTF_8))
                .isEqualTo("<item xmlns:dc=\"http://purl.org/dc/elements/1.1/\"><title>Marée</title>"
                        + "<guid isPermaLink=\"false\">3</guid><dc:creator>Zoë</dc:creator></item>");
        assertThat(titles(read(THREE))).containsExactly("Calm", "Fog & rain", "Marée");
        assertThat(titles(read(rss("<item><title>a</title><pubDate>1 Jan 2026</pubDate></item>"
                        + "<item><title>List&lt;b></title><pubDate>2 Jan 2026</pubDate></item>"))))
                .containsExactly("a", "List<b>");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <?xml                 | `<b>Warning</b>: x<?xml`        | text before the document
            <?xml                 | <!-- <feed> --><?xml            | text before the document
            </rss>                | </rss><script>x()</script>      | text after the document
            &amp;                 | &                               | a stray &
            Fog &amp;             | Fog\u0001&amp;                  | a character that XML forbids
            Fog &amp;             | Fog&#11;&amp;                   | a character that XML forbids
            xmlns:dc=             | xmlns:other=                    | an undeclared prefix
            </item>               | ``                              | broken markup
            </title>              | </TITLE></b>                    | broken markup
            length='3'            | length=3 length="4"             | broken markup
            </channel></rss>      | <item><title>Half</tit          | a cut-off end
            </channel></rss>      | <item><title><![CDATA[</item>   | a cut-off end
            """)
    void aDamagedFeedGivesTheItemsOfTheCleanOne(String clean, String damaged, String repair) {
        Edition edition = read(THREE.replace(clean, damaged));

        assertThat(edition.repairs()).containsExactly(repair);
        assertThat(headers(edition)).isEqualTo(headers(read(THREE)));
        assertThat(fresh(Identity.GUID, THREE, THREE.replace(clean, damaged))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<iframe src=\"v\" allowfullscreen></iframe>",
                "<video src=\"v\" controls loop width=\"5\"></video>",
                "<a href=\"http://cut",
                "<!--[if mso]>",
                "<?php",
                "<![CDATA[ <b>cut"
            })
    void aBrokenSummaryTakesInNoFieldOrItemAfterIt(String summary) {
        String item = "<item><description>%s</description><enclosure url=\"e\" length=\"1\"/><title>%s</title></item>";

        Edition edition = read(rss(
                item.formatted("Fog " + summary, "b") + item.formatted("<!-- x --><?y z?><![CDATA[Calm]]> &", "a")));

        assertThat(titles(edition)).containsExactly("a", "b");
        assertThat(headers(edition)).allMatch(headers -> "http://quay.test/e".equals(headers.get("link")));
        assertThat(headers(edition).get(0)).containsEntry("text", "a\nCalm &");
        assertThat(headers(edition).get(1).get("text")).startsWith("b\nFog");
    }

    @Test
    void itemsThatAreOnlyQuotedStayText() {
        String quoted = "<item><description>x</description></item>";

        assertThat(titles(read(rss("<!--" + quoted + "--><item><title>a & b</title><description><![CDATA[" + quoted
                        + "]]></description></item>"))))
                .containsExactly("a & b");
    }

    @Test
    void anElementLeftOpenHidesNoItemOrField() {
        String feed = """
                <feed xmlns="http://www.w3.org/2005/Atom"><title>Quay</title><link href="/"/>
                <entry><link href="/b"/><category term="Sea"/><title>b</title><id>2</id></entry>
                <entry><title>a</title><link href="/a"/><summary>Calm</summary></entry></feed>""";

        assertThat(headers(read(feed.replace("/>", ">").replace("a</title>", "a"))))
                .hasSize(2)
                .isEqualTo(headers(read(feed)));
    }

    @Test
    void itemsInAWrapperCountAndAModulesDoNot() {
        assertThat(titles(read(rss("""
                        <m:list xmlns:m="urn:m"><m:item><m:title>no</m:title></m:item></m:list>
                        <items><item><title>b</title><item/></item><item><title>a</title></item></items>""")))).containsExactly("a", "b");
    }

    @Test
    void oneBadByteLeavesTheRestOfTheFeedInUtf8() {
        byte[] bytes = rss("<item><title>#</title></item><item><title>Marée à Sète, été</title></item>")
                .getBytes(UTF_8);
        bytes[new String(bytes, UTF_8).indexOf('#')] = (byte) 0xC3;

        assertThat(titles(read(bytes, ISO_8859_1, Identity.GUID))).contains("Marée à Sète, été");
    }

    @Test
    void repairKeepsWhatWasMeant() {
        Payload item = only(read("<!DOCTYPE rss [<!ENTITY port 'Quay'>]>" + rss("""
                <item><title>&port; 5&euro; <3 &nosuch; &#55357;&#56832;</title><link>/?a=1&copy=2&reg</link>
                <description>one<br>two <img alt="a "b" <c>" class="d" src=x.png/> three</description></item>""")));

        assertThat(item.headers())
                .containsEntry("link", "http://quay.test/?a=1&copy=2&reg")
                .containsEntry("text", "Quay 5€ <3 &nosuch; 😀\none two three");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', nullValues = "-", textBlock = """
            windows-1252 | UTF-8        | -            | “Marée” à 5 € | true
            windows-1252 | -            | -            | “Marée”       | true
            windows-1252 | ISO-8859-1   | UTF-8        | “Marée”       | false
            UTF-8        | ISO-8859-1   | ISO-8859-1   | Marée         | true
            UTF-8        | UTF-16       | -            | Marée         | false
            UTF-8        | no-such      | -            | Marée         | false
            windows-1251 | windows-1251 | ISO-8859-1   | Прилив        | false
            KOI8-R       | UTF-8        | KOI8-R       | Прилив        | false
            ISO-2022-JP  | ISO-2022-JP  | -            | 満潮          | false
            UTF-16       | UTF-8        | UTF-8        | Прилив        | false
            UTF-16LE     | -            | -            | Прилив        | false
            UTF-32       | -            | -            | Прилив        | false
            """)
    void theBytesOutrankTheirLabels(Charset real, String declared, Charset served, String title, boolean reported) {
        String declaration = declared == null ? "" : "<?xml version='1.0' encoding='" + declared + "'?>";
        byte[] bytes = (declaration + rss("<item><title>" + title + "</title></item>")).getBytes(real);

        Edition edition = read(bytes, served, Identity.GUID);

        assertThat(titles(edition)).containsExactly(title);
        assertThat(edition.repairs()).isEqualTo(reported ? List.of("a wrong encoding") : List.of());
    }

    @Test
    void aFeedCutAtAnyByteGivesJustItsWholeItems() {
        byte[] whole = THREE.getBytes(UTF_8);
        List<Map<String, String>> all = headers(read(THREE));
        for (int length = THREE.indexOf("<channel>"); length < whole.length; length++) {
            byte[] start = Arrays.copyOf(whole, length);
            int complete = new String(start, UTF_8).split("</item>", -1).length - 1;

            Edition edition = read(start, null, Identity.GUID);

            assertThat(edition.cutOff()).isTrue();
            assertThat(headers(edition)).as("%d bytes", length).isEqualTo(all.subList(3 - complete, 3));
        }
    }

    @Test
    void randomDamageWithinTheChannelIsAlwaysMended() {
        Random random = new Random(1);
        List<String> splinters =
                List.of("<", ">", "&", "\"", "'", "</", "<!--", "]]>", "<?", "\0", "=", ":", "<a:b ", "&#");
        int channel = THREE.indexOf("<title>");
        for (int round = 0; round < 2_000; round++) {
            StringBuilder feed = new StringBuilder(THREE);
            for (int faults = 1 + random.nextInt(4); faults > 0; faults--) {
                int at = random.nextInt(channel, feed.length());
                feed.replace(at, at + random.nextInt(3), splinters.get(random.nextInt(splinters.size())));
            }
            assertThat(read(feed.toString()).items()).as("%s", feed).hasSizeLessThanOrEqualTo(4);
        }
    }

    @Test
    void randomDamageWithinASummaryCostsNoItemOrField() {
        Random random = new Random(1);
        String[] splinters =
                "<|>|/>|&|\"|'|=| x|<a href=|<b>|</b>|<!--|-->|<![CDATA[|]]>|<?|?>|<!DOCTYPE ".split("\\|");
        String item = "<item><description>%s</description><enclosure url=\"e\" length='1'/><title>%s</title></item>";
        String sound = item.formatted("<!-- x --><?y z?><![CDATA[Calm]]>", "a & b");
        for (int round = 0; round < 2_000; round++) {
            String summary = random.ints(1 + random.nextInt(6), 0, splinters.length)
                    .mapToObj(i -> splinters[i])
                    .collect(Collectors.joining());

            assertThat(headers(read(rss(item.formatted(summary, "c & d") + sound))))
                    .as(summary)
                    .map(headers -> headers.get("title") + " " + headers.get("link"))
                    .containsExactly("a & b http://quay.test/e", "c & d http://quay.test/e");
        }
    }

    @Test
    void whatIsNoFeedOrOverALimitIsRefused() {
        String laughs =
                "<!DOCTYPE rss [<!ENTITY a '" + "x".repeat(2_000) + "'><!ENTITY b '" + "&a;".repeat(2_000) + "'>]>";

        assertThatThrownBy(() -> read("{\"items\":[]}")).hasMessageContaining("JSON");
        assertThatThrownBy(() -> read("<order/>")).hasMessageContaining("<order>");
        assertThatThrownBy(() -> read("")).isInstanceOf(MalformedInput.class);
        assertThatThrownBy(() -> read(laughs + rss("&b;"))).hasMessageContaining("limit");
        assertThatThrownBy(() -> read(rss("<a/>".repeat(500_000)))).hasMessageContaining("500000 elements");
        assertThatThrownBy(() -> read(rss("<!--".repeat(50_000)))).hasMessageContaining("too damaged");
    }

    /** Polls are divided by {@code >}, items by blanks, and an item is {@code guid,link,title,body,day}. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            an edit                      | GUID    | 1,a,A,x 2,b,B,y > 1,c,C,z 2,b,B,y           | ''
            an edit of a lone item       | GUID    | 1,,A,x > 1,,B,y                             | ''
            the same words again         | GUID    | 1,a,A,x > 2,a,A,x                           | A
            one GUID for all             | GUID    | 1,a,A 1,b,B > 1,c,C 1,a,A > 1,d,D 1,c,C     | C D
            one GUID, a second item      | GUID    | 1,,A > 1,,B 1,,A > 1,,B                     | B
            one GUID, one item at a time | GUID    | 1,a,A > 1,b,B > 1,c,C                       | B C
            one GUID, dated at each poll | GUID    | 1,a,A,,1 1,b,B,,1 > 1,a,A,,2                | ''
            no GUID, edits               | GUID    | ,a,A,x > ,a,A,y > ,a,B,y                    | ''
            no GUID, one link for all    | GUID    | ,a,A,x ,a,B,x > ,a,C,x ,a,A,x               | C
            no GUID, a daily report      | GUID    | ,a,A,x,1 > ,a,A,y,2                         | A
            no GUID, dated at each poll  | GUID    | ,a,A,x,1 ,,B,,1 > ,a,A,x,2 ,,B,,2           | ''
            no GUID, it recurs           | GUID    | ,a,A,x,1 > ,a,A,x,2 > ,a,A,x,2 > ,a,A,x,3   | A A
            no GUID or link, it recurs   | GUID    | ,,A,,1 ,,B,,2 > ,,B,,2 > ,,A,,3 ,,B,,2      | A
            no GUID, dated edits         | GUID    | ,a,A,x,1 > ,a,A,y,1 > ,a,B,y,1              | ''
            a GUID and a new date        | GUID    | 1,a,A,x,1 > 1,a,A,x,2                       | ''
            only the date differs        | GUID    | ,,A,,1 > ,,A,,2 ,,A,,1                      | A
            given twice                  | GUID    | ,,Z > 1,a,A 1,a,A                           | A
            gone and back                | GUID    | 1,a,A 2,b,B > 2,b,B > 1,a,A 2,b,B           | ''
            changing GUIDs               | LINK    | 1,a,A > 2,a,B 3,b,C 4,b,D                   | C
            every edit                   | CONTENT | 1,a,A,x > 1,a,B,x > 1,a,B,x                 | B
            """)
    void anItemIsNewOnce(String about, Identity identity, String polls, String expected) {
        String[] feeds = Stream.of(polls.split(">"))
                .map(poll -> rss(Stream.of(poll.strip().split(" "))
                        .map(EditionsTest::item)
                        .collect(Collectors.joining())))
                .toArray(String[]::new);

        assertThat(String.join(" ", fresh(identity, feeds))).as(about).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2026-02-01T11:59:30Z | true
            2026-02-01T17:30:05Z | true
            just now             | true
            2026-02-01T11:50:00Z | false
            2026-01-30T12:00:00Z | false
            """)
    void aDateIsDoubtedIfItMayBeTheTimeOfTheRequestInSomeZone(String date, boolean doubted) {
        Item item = read(rss("<item><title>a</title><pubDate>" + date + "</pubDate></item>"))
                .items()
                .get(0);

        assertThat(item.doubt() != null).isEqualTo(doubted);
    }

    /** The marks are those that release 0.1.0 stored for these items. */
    @Test
    void itemsThatAnEarlierReleaseRememberedAreOld() {
        Set<Long> stored = Set.of(
                -5556206091027329213L,
                -4685137963619033843L,
                4336077471404663845L,
                5222365908684421988L,
                -6871521805446906232L,
                2420638486547087599L);
        String items = """
                <item><title>Mail &lt;brian@example.org></title><pubDate>1 Jan 2026 10:00 CET</pubDate></item>
                <item><title>Outage</title><link>/s</link><description>Down</description><pubDate>2 Jan 2026</pubDate><n>1</n></item>""";

        for (String served : List.of(items, items.replace("<n>1", "<n>2"))) {
            assertThat(read(rss(served)).items())
                    .hasSize(2)
                    .allMatch(item -> item.telling().stream().anyMatch(stored::contains));
        }
    }

    @Test
    void aJsonItemIsItsOwnObjectAndIsKnownByItsId() {
        String feed = "{\"version\":\"https://jsonfeed.org/version/1.1\",\"items\":[%s]}";
        String first = "{\"id\": 1, \"title\":\"Vec<T> &amp; <b>é</b>\", \"_price\":1.50}";
        String edited = "{\"id\":\"2\",\"title\":\"b\"},{\"id\":\"1\",\"title\":\"edited\"}";

        Payload item = only(read(feed.formatted(first)));

        assertThat(new String(item.bytes(), UTF_8)).isEqualTo(first);
        assertThat(item.headers()).containsEntry("title", "Vec<T> &amp; <b>é</b>");
        assertThat(fresh(Identity.GUID, feed.formatted(first), feed.formatted(edited)))
                .containsExactly("b");
        assertThatThrownBy(() -> read(feed.formatted("\n{\"id\":}")))
                .isInstanceOfSatisfying(
                        MalformedInput.class, fault -> assertThat(fault.line()).isEqualTo(2));
    }

    @Test
    void itemsWithOnlyFieldsOfTheirOwnAreToldApart() {
        assertThat(fresh(Identity.GUID, rss("<item><level m='1'/></item>"), rss("<item><level m='2'/></item>")))
                .hasSize(1);
    }

    private static String item(String parts) {
        String[] values = (parts + ",,,,").split(",", -1);
        return "<item><guid>%s</guid><link>%s</link><title>%s</title><description>%s</description><pubDate>%s</pubDate></item>"
                .formatted(
                        values[0], values[1], values[2], values[3], values[4].isEmpty() ? "" : values[4] + " Jan 2026");
    }

    /** Returns the titles of the items that are new after the first poll. */
    private static List<String> fresh(Identity identity, String... polls) {
        Set<Long> known = new HashSet<>();
        List<String> fresh = new ArrayList<>();
        for (int poll = 0; poll < polls.length; poll++) {
            List<Item> items = read(polls[poll].getBytes(UTF_8), null, identity).items();
            for (Item item : items) {
                if (poll > 0 && item.telling().stream().noneMatch(known::contains) && !isDoubted(item, known)) {
                    fresh.add(item.message().headers().get("title"));
                }
            }
            items.forEach(item -> known.addAll(item.marks()));
        }
        return fresh;
    }

    private static boolean isDoubted(Item item, Set<Long> known) {
        return item.doubt() != null && item.doubt().undated().stream().anyMatch(known::contains);
    }

    private static String rss(String items) {
        return "<rss><channel>" + items + "</channel></rss>";
    }

    private static Edition read(String feed) {
        return read(feed.getBytes(UTF_8), null, Identity.GUID);
    }

    private static Edition read(byte[] feed, Charset served, Identity identity) {
        return Editions.of(new Fetched(feed, served, "http://quay.test/feed", NOW, Validators.NONE), identity);
    }

    private static Payload only(Edition edition) {
        assertThat(edition.items()).hasSize(1);
        return edition.items().get(0).message();
    }

    private static List<Map<String, String>> headers(Edition edition) {
        return edition.items().stream().map(item -> item.message().headers()).toList();
    }

    private static List<String> titles(Edition edition) {
        return headers(edition).stream().map(headers -> headers.get("title")).toList();
    }
}
