package dev.tamis.broker.feed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.broker.feed.FeedPoller.Item;
import dev.tamis.engine.read.Payload;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class MarksTest {
    @Test
    void memoryIsBoundedAndKeepsAllOfThePresentDocument() {
        Marks first = new Marks(new byte[0]);
        first.remember(items(0, 40_000));
        Marks second = new Marks(first.store());
        assertThat(items(0, 40_000)).allMatch(second::knows);

        second.remember(items(0, 1));
        assertThat(second.changed()).isFalse();
        second.remember(items(40_000, 40_001));
        assertThat(second.changed()).isTrue();
        Marks third = new Marks(second.store());

        assertThat(items(0, 1)).allMatch(third::knows);
        assertThat(items(1, 10_000)).noneMatch(third::knows);
        assertThat(items(10_000, 40_001)).allMatch(third::knows);
    }

    @Test
    void aDocumentThatWasCutOffForgetsNothingOfALongFeed() {
        Marks whole = new Marks(new byte[0]);
        whole.remember(items(0, 40_000));
        Marks cutOff = new Marks(whole.store());

        cutOff.expectMore();
        cutOff.remember(items(40_000, 40_001));

        assertThat(items(0, 40_001)).allMatch(new Marks(cutOff.store())::knows);
    }

    private static List<Item> items(long from, long to) {
        return LongStream.range(from, to)
                .mapToObj(mark -> new Item(Payload.of(new byte[0]), "", List.of(mark), List.of(mark), null))
                .toList();
    }
}
