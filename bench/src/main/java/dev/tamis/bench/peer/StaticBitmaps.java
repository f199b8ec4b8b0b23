package dev.tamis.bench.peer;

import static dev.tamis.workloads.Targeting.ATTRIBUTES;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.ObjectIntHashMap;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tamis.bench.contestant.Contestant;
import dev.tamis.bench.contestant.Sink;
import dev.tamis.workloads.Targeting;
import dev.tamis.workloads.Targeting.Campaign;
import dev.tamis.workloads.Targeting.Choice;
import java.io.IOException;
import java.util.Arrays;

/**
 * What an ad server would write for itself: for each value of each attribute, a bitmap of the campaigns that allow it.
 * A request ANDs one for each attribute, and checks the survivors' price, segments and block list in flat arrays. No
 * campaign can be added or removed.
 */
final class StaticBitmaps implements Contestant {
    private static final JsonFactory JSON = new JsonFactory();

    private static final int FIELDS = 6;

    private final ObjectIntHashMap<String> attributes = new ObjectIntHashMap<>();
    private final ObjectIntHashMap<String> values = new ObjectIntHashMap<>();
    private final long[][][] allowing = new long[ATTRIBUTES.size()][][];
    /** For each campaign: its price, its three sets of segments as bits, and where its blocked sites start and end. */
    private final int[] campaigns;

    private final int[] blockedSites;
    private final long[] survivors;

    private final IntArrayList found = new IntArrayList();

    StaticBitmaps(Targeting workload, int size) {
        survivors = new long[(size + 63) / 64];

        for (int value = 0; value < Targeting.valueLimit(); value++) {
            values.put(Targeting.text(value), value);
        }
        for (int attribute = 0; attribute < allowing.length; attribute++) {
            attributes.put(ATTRIBUTES.get(attribute).name(), attribute);
            allowing[attribute] = new long[ATTRIBUTES.get(attribute).values()][survivors.length];
        }
        var fields = new IntArrayList();
        var sites = new IntArrayList();
        for (int number = 0; number < size; number++) {
            Campaign campaign = workload.campaign(number);
            allow(number, campaign);
            fields.add(
                    campaign.cents(),
                    bits(campaign.wanted()),
                    bits(campaign.these()),
                    bits(campaign.those()),
                    sites.size());
            sites.add(campaign.blockedSites());
            fields.add(sites.size());
        }
        campaigns = fields.toArray();
        blockedSites = sites.toArray();
    }

    @Override
    public void match(byte[] message, Sink sink) throws IOException {
        int site = 0;
        int floor = 0;
        int segments = 0;
        Arrays.fill(survivors, -1L);

        try (JsonParser parser = JSON.createParser(message)) {
            parser.nextToken();
            for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
                parser.nextToken();
                switch (field) {
                    case "request" -> {}
                    case "site" -> site = values.get(parser.getText());
                    case "floor" -> floor = (int) Math.round(parser.getDoubleValue() * 100);
                    case "segments" -> {
                        while (parser.nextToken() != JsonToken.END_ARRAY) {
                            segments |= 1 << values.get(parser.getText());
                        }
                    }
                    default -> keep(allowing[attributes.get(field)][values.get(parser.getText())]);
                }
            }
        }
        check(site, floor, segments, sink);
    }

    @Override
    public String description() {
        return "a static index, written for this workload, that ANDs a bitmap for each attribute";
    }

    private void allow(int number, Campaign campaign) {
        for (int attribute = 0; attribute < allowing.length; attribute++) {
            int wanted = attribute;
            Choice choice = campaign.choices().stream()
                    .filter(each -> each.attribute() == wanted)
                    .findFirst()
                    .orElse(new Choice(attribute, true, new int[0]));
            for (int value = 0; choice.excluded() && value < allowing[attribute].length; value++) {
                allowing[attribute][value][number >>> 6] |= 1L << number;
            }
            for (int value : choice.values()) {
                allowing[attribute][value][number >>> 6] ^= 1L << number;
            }
        }
    }

    private void keep(long[] allowed) {
        for (int word = 0; word < survivors.length; word++) {
            survivors[word] &= allowed[word];
        }
    }

    /** Prices and segments go first, in a loop without branches, in which the processor overlaps their cache misses. */
    @SuppressWarnings("ShortCircuitBoolean")
    private void check(int site, int floor, int segments, Sink sink) {
        found.elementsCount = 0;
        for (int word = 0; word < survivors.length; word++) {
            for (long bits = survivors[word]; bits != 0; bits &= bits - 1) {
                found.add(word << 6 | Long.numberOfTrailingZeros(bits));
            }
        }
        int[] numbers = found.buffer;
        int count = 0;
        for (int i = 0; i < found.size(); i++) {
            int at = numbers[i] * FIELDS;
            boolean wanted = (campaigns[at + 1] & segments) != 0
                    | ((campaigns[at + 2] & segments) != 0 & (campaigns[at + 3] & segments) != 0);
            numbers[count] = numbers[i];
            count += floor <= campaigns[at] & wanted ? 1 : 0;
        }
        for (int i = 0; i < count; i++) {
            if (!blocks(numbers[i], site)) {
                sink.add(numbers[i]);
            }
        }
    }

    private boolean blocks(int number, int site) {
        boolean any = false;
        for (int at = campaigns[number * FIELDS + 4]; at < campaigns[number * FIELDS + 5]; at++) {
            any |= blockedSites[at] == site;
        }
        return any;
    }

    private static int bits(int[] segments) {
        return Arrays.stream(segments).map(segment -> 1 << segment).sum();
    }
}
