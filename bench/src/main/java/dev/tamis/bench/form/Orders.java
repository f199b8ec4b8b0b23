package dev.tamis.bench.form;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** The messages for the forms. Each has the marks of one of the first subscriptions. */
public enum Orders {
    JSON(
            "{\"sku\":\"${word}\",\"name\":\"Big ${WORD} box\",\"url\":\"http://x.org/${word}/a.png\","
                    + "\"cat\":\"Books/${word}/Odd\",\"ip\":\"${ip}\",\"at\":\"${time}\",\"price\":${n},\"qty\":2,"
                    + "\"lat\":${lat},\"lon\":${lon},\"zone\":\"${lat},${lon} 1\",\"tags\":[\"${word}\",\"new\"],"
                    + "\"extra\":\"{\\\"k\\\":\\\"${word}\\\"}\","
                    + "\"items\":[{\"kind\":\"a\",\"sku\":\"${word}\",\"qty\":${n}}",
            ",{\"kind\":\"b\",\"sku\":\"none\",\"qty\":0,\"note\":\"Part ${n} of a long order\"}",
            "]}"),
    XML(
            "<order id=\"${word}\"><sku>${word}</sku><name>Big ${WORD} box</name><price>${n}</price><qty>2</qty>"
                    + "<day>${day}</day><at>${time}</at><item kind=\"a\" sku=\"${word}\"><qty>${n}</qty></item>",
            "<item kind=\"b\" sku=\"none\"><qty>0</qty><note>Part ${n} of a long order</note></item>",
            "</order>");

    public static final int LARGE_BYTES = 2_000_000;
    private static final int COUNT = 8;

    private final String start;
    private final String furtherItem;
    private final String end;

    Orders(String start, String furtherItem, String end) {
        this.start = start;
        this.furtherItem = furtherItem;
        this.end = end;
    }

    public List<byte[]> small() {
        return IntStream.range(0, COUNT).mapToObj(number -> order(number, 0)).toList();
    }

    /** Returns an order that is filled up with items that nobody wants. */
    public byte[] large() {
        return order(COUNT - 1, LARGE_BYTES);
    }

    /** Writes so many lines, going round the messages. */
    public static void write(Path file, List<byte[]> messages, int count) throws IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
            for (int i = 0; i < count; i++) {
                out.write(messages.get(i % messages.size()));
                out.write('\n');
            }
        }
    }

    private byte[] order(int number, int bytes) {
        var order = new StringBuilder(Marks.fill(start, number));
        for (int item = 0; order.length() < bytes; item++) {
            order.append(Marks.fill(furtherItem, item));
        }
        return order.append(end).toString().getBytes(UTF_8);
    }
}
