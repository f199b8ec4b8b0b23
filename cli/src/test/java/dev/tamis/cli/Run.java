package dev.tamis.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tamis.cli.shell.Streams;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Optional;

/** What a call of the command gave. */
record Run(int status, String out, String err) {
    static Run of(String input, String... arguments) {
        return of(new ByteArrayInputStream(input.getBytes(UTF_8)), new ByteArrayOutputStream(), arguments);
    }

    static Run of(InputStream in, OutputStream out, String... arguments) {
        StringWriter err = new StringWriter();
        int status = Tamis.run(new Streams(in, out, new PrintWriter(err), Optional::empty), arguments);
        return new Run(status, out instanceof ByteArrayOutputStream bytes ? bytes.toString(UTF_8) : "", err.toString());
    }
}
