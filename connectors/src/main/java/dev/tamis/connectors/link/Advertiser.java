package dev.tamis.connectors.link;

import dev.tamis.broker.link.Interests;
import dev.tamis.broker.link.LinkEnd;
import dev.tamis.broker.link.Links.Registered;
import dev.tamis.broker.link.Relays.Description;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.language.Definition;
import java.io.IOException;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a link's summary registered upstream. It widens as soon as it is woken, and narrows only at a review. New
 * subscriptions are always registered before old ones are removed, so nothing wanted is ever uncovered. One thread runs
 * it.
 */
final class Advertiser implements RetryLoop.Work {
    private static final int MOST_UNCOVERED = 1_000;
    private static final int REVIEWS_BETWEEN_ATTEMPTS = 10;

    /** Narrowing may send the whole summary again, so it waits one more review for each so many of its bytes. */
    private static final int BYTES_A_REVIEW = 4_000;

    /** Subscriptions that come in quick succession are dealt with together. */
    private static final Duration REST = Duration.ofMillis(20);

    /** An advertisement, with the {@link Interests} that it covers. */
    private record Plan(Demand demand, Advertisement advertisement, long version, long removals) {}

    private final LinkEnd end;
    private final Interests interests;
    private final Upstream upstream;
    private final Duration reviewInterval;
    private final Semaphore calls = new Semaphore(0);
    private final AtomicBoolean doubt = new AtomicBoolean(true);

    /** The ids that upstream is known to hold. */
    private final Set<String> held = new HashSet<>();

    private String upstreamId = "";
    private @Nullable Plan plan;
    private @Nullable String refusal;
    private int reviewsSinceRefusal;
    private int reviewsSinceSummarizing;
    private @Nullable String acknowledged;
    private long lastReview = System.nanoTime();

    Advertiser(LinkEnd end, Interests interests, Upstream upstream, Duration reviewInterval) {
        this.end = end;
        this.interests = interests;
        this.upstream = upstream;
        this.reviewInterval = reviewInterval;
    }

    void wake() {
        calls.release();
    }

    /** Has it look again at what upstream holds. */
    void doubt() {
        doubt.set(true);
        wake();
    }

    @Override
    public void run(Runnable onProgress) throws IOException, InterruptedException {
        for (doubt.set(true); ; awaitCall()) {
            boolean review = untilReview() <= 0;
            boolean verify = doubt.getAndSet(false) || review;
            if (verify) {
                verify();
            }
            Plan earlier = plan;
            Plan next = review ? review() : widen();
            if (verify || next != earlier) {
                register(next);
            }
            if (review) {
                acknowledge();
            }
            onProgress.run();
        }
    }

    @Override
    public void report(String error) {
        end.reportSummaryFailure(error);
    }

    /** Removes all that this broker has registered, unless another of its links is the same subscriber. */
    void withdraw() throws IOException {
        Description found = upstream.describe();
        if (!end.isClaimed(found.broker())) {
            for (String id : own(found)) {
                upstream.unsubscribe(id);
            }
        }
    }

    private void awaitCall() throws InterruptedException {
        Thread.sleep(REST.toMillis());
        if (calls.tryAcquire(untilReview(), TimeUnit.NANOSECONDS)) {
            calls.drainPermits();
        }
    }

    private long untilReview() {
        return reviewInterval.toNanos() - (System.nanoTime() - lastReview);
    }

    private void verify() throws IOException {
        Description found = upstream.describe();
        if (found.broker().equals(end.brokerId())) {
            throw new ProtocolException(Receiver.ITSELF);
        }
        end.claim(found.broker());
        if (!found.broker().equals(upstreamId)) {
            if (found.broker().equals(end.place().upstream()) && !end.isWholeSummary(Set.copyOf(own(found)))) {
                end.reportGap();
            }
            upstreamId = found.broker();
            plan = null;
        } else if (!found.subscriptions().containsAll(held)) {
            // Somebody there has deleted them, and what they would have matched since is lost.
            end.reportGap();
        }
        held.clear();
        held.addAll(own(found));
    }

    private List<String> own(Description description) {
        return description.subscriptions().stream()
                .filter(id -> id.startsWith(Route.prefix(end.brokerId())))
                .toList();
    }

    private Plan review() {
        if (refusal != null && ++reviewsSinceRefusal >= REVIEWS_BETWEEN_ATTEMPTS) {
            refusal = null;
        }
        boolean narrow = plan != null
                && ++reviewsSinceSummarizing > plan.advertisement().bytes() / BYTES_A_REVIEW
                && plan.removals() != interests.removals();
        Plan next = narrow ? summarize() : widen();
        lastReview = System.nanoTime();
        return next;
    }

    private Plan summarize() {
        long version = interests.version();
        long removals = interests.removals();
        Demand demand = demand();
        plan = new Plan(demand, Advertisement.of(demand), version, removals);
        reviewsSinceSummarizing = 0;
        return plan;
    }

    private Plan widen() {
        Plan earlier = plan;
        long version = interests.version();
        if (earlier == null || version == earlier.version()) {
            return earlier == null ? summarize() : earlier;
        }
        Map<Route, List<Condition>> uncovered = new TreeMap<>();
        AtomicInteger count = new AtomicInteger();
        BiConsumer<Route, Condition> collect = (route, condition) -> {
            if (count.get() < MOST_UNCOVERED && !earlier.advertisement().covers(route, condition)) {
                uncovered.computeIfAbsent(route, any -> new ArrayList<>()).add(condition);
                count.incrementAndGet();
            }
        };
        Demand demand = earlier.demand();
        if (!demand.forEachAdded(earlier.version(), version, collect)) {
            demand = demand();
            demand.forEach(collect);
        }
        Optional<Advertisement> wider =
                count.get() < MOST_UNCOVERED ? earlier.advertisement().widen(uncovered, demand) : Optional.empty();
        plan = wider.isPresent() ? new Plan(demand, wider.get(), version, earlier.removals()) : summarize();
        return plan;
    }

    private Demand demand() {
        return new Demand(interests, interests.schema(), end.brokerId(), upstreamId);
    }

    /** If upstream will not have the summary, to flood is better than to miss. */
    private void register(Plan next) throws IOException {
        if (refusal == null) {
            try {
                replaceWith(next.advertisement());
            } catch (Upstream.Refused e) {
                if (!Set.of(400, 409, 413, 422).contains(e.status())) {
                    throw e;
                }
                refusal = "every message crosses, because the summary was refused: " + e.getMessage();
                reviewsSinceRefusal = 0;
            }
        }
        if (refusal != null) {
            replaceWith(Advertisement.EVERYTHING);
        }
        long bytes = (refusal == null ? next.advertisement() : Advertisement.EVERYTHING).bytes();
        end.reportSummary(
                next.version(),
                new Registered(held.size(), bytes, refusal),
                upstream.takeBytesReceived(),
                upstream.takeBytesSent());
    }

    private void replaceWith(Advertisement advertisement) throws IOException {
        Map<String, Definition> wanted = advertisement.subscriptions(end.brokerId());
        for (Map.Entry<String, Definition> subscription : wanted.entrySet()) {
            if (!held.contains(subscription.getKey())) {
                upstream.subscribe(subscription.getKey(), subscription.getValue());
                held.add(subscription.getKey());
            }
        }
        end.recordSummary(wanted.keySet());
        for (String id : List.copyOf(held)) {
            if (!wanted.containsKey(id)) {
                // If the answer is lost, its absence must not look like somebody else's doing.
                held.remove(id);
                upstream.unsubscribe(id);
            }
        }
    }

    /** The link does not need this, since it keeps its own place. It shows upstream's operator how far it is. */
    private void acknowledge() throws IOException {
        LinkEnd.Place place = end.place();
        String cursor = place.cursor();
        if (cursor != null && !cursor.equals(acknowledged) && upstreamId.equals(place.upstream())) {
            upstream.acknowledge(cursor);
            acknowledged = cursor;
        }
    }
}
