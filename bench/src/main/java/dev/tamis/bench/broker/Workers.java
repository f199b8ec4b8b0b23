package dev.tamis.bench.broker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The workers of one group. Each claims, acknowledges, and counts what it has acknowledged. */
final class Workers implements AutoCloseable {
    static final String GROUP = "/v1/groups/bench";

    private static final int THREADS = 3;
    private static final String RECEIPT = "\"receipt\":\"";

    private final String url;
    private final int limit;
    private final boolean countsMatches;
    private final Tally tally = new Tally();
    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean stopping;

    /** They count matches, for which they parse each answer, or else jobs. */
    Workers(Server server, int limit, boolean countsMatches) {
        this.url = "http://127.0.0.1:" + server.address().getPort() + GROUP;
        this.limit = limit;
        this.countsMatches = countsMatches;
        for (int i = 0; i < THREADS; i++) {
            threads.add(new Thread(this::work, "worker"));
            threads.get(i).start();
        }
    }

    Tally tally() {
        return tally;
    }

    @Override
    public void close() {
        stopping = true;
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void work() {
        try {
            while (!stopping) {
                String claims = post("/claim?wait=0.2&limit=" + limit, "");
                var receipts = new StringJoiner(",", "{\"receipts\":[", "]}");
                int jobs = 0;
                for (int at = claims.indexOf(RECEIPT); at >= 0; at = claims.indexOf(RECEIPT, at + 1), jobs++) {
                    int start = at + RECEIPT.length();
                    receipts.add(claims.substring(start - 1, claims.indexOf('"', start) + 1));
                }
                if (jobs > 0) {
                    post("/ack", receipts.toString());
                    tally.add(countsMatches ? matches(claims) : jobs);
                }
            }
        } catch (IOException e) {
            tally.fail(e);
        }
    }

    private static long matches(String claims) throws IOException {
        return Site.JSON.readTree(claims).findValues("subscriptions").stream()
                .mapToLong(JsonNode::size)
                .sum();
    }

    /** Unlike {@link Connection}, this reads answers of any length and in chunks. */
    private String post(String path, String body) throws IOException {
        var request = (HttpURLConnection) URI.create(url + path).toURL().openConnection();
        request.setRequestProperty("Authorization", "Bearer " + Server.ADMINISTRATOR);
        request.setDoOutput(true);
        try (OutputStream out = request.getOutputStream()) {
            out.write(body.getBytes(ISO_8859_1));
        }
        try (InputStream in = request.getInputStream()) {
            return new String(in.readAllBytes(), ISO_8859_1);
        }
    }
}
