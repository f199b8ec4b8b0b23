package dev.tamis.cli.remote;

import dev.tamis.cli.shell.Exit;
import dev.tamis.cli.shell.Screen;
import dev.tamis.cli.shell.Shell;
import dev.tamis.client.Client;
import dev.tamis.client.ClientException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** A command that talks to a broker. An {@link IllegalArgumentException} stands for a wrong call. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class RemoteCommand implements Callable<Integer> {
    @ParentCommand
    private Shell shell;

    @Spec
    private CommandSpec spec;

    @Mixin
    private BrokerOptions broker;

    /** Returns the exit status. */
    abstract int run(Screen screen) throws InterruptedException;

    /** Returns what to add to the broker's words when the token does not allow a request. */
    String adviceIfForbidden() {
        return "";
    }

    @Override
    public final Integer call() {
        Screen screen = new Screen(shell.streams());
        try {
            try {
                return run(screen);
            } finally {
                screen.flush();
            }
        } catch (IllegalArgumentException e) {
            throw new ParameterException(spec.commandLine(), e.getMessage());
        } catch (ClientException e) {
            screen.tell(name() + ": " + e.getMessage() + (e.status().orElse(0) == 403 ? adviceIfForbidden() : ""));
            return statusOf(e);
        } catch (Trouble e) {
            screen.tell(name() + ": " + e.getMessage());
            return Exit.UNREADABLE;
        } catch (Screen.OutputFailed e) {
            if (e.isClosedPipe()) {
                return Exit.OK;
            }
            screen.tell(name() + ": cannot write the output: " + e.getMessage());
            return Exit.UNREADABLE;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Exit.UNREADABLE;
        }
    }

    final String name() {
        return spec.qualifiedName();
    }

    final InputStream standardInput() {
        return shell.streams().in();
    }

    final Client connect(Screen screen) {
        return broker.connect(System.getenv(), screen);
    }

    /** Returns the options with which another command reaches this one's broker. */
    final String sameBroker() {
        return broker.repeated();
    }

    /** Returns an option as it is typed in a shell, after a blank; or nothing if it has no value. */
    static String typed(String option, @Nullable Object value) {
        if (value == null) {
            return "";
        }
        String text = value.toString();
        return " " + option + " " + (text.matches("[\\w.@:/-]+") ? text : "'" + text.replace("'", "'\\''") + "'");
    }

    static int statusOf(ClientException failure) {
        int status = failure.status().orElse(0);
        return status == 400 || status == 422 ? Exit.WRONG_CALL : Exit.UNREADABLE;
    }

    static void refuseIf(boolean wrong, String reason) {
        if (wrong) {
            throw new IllegalArgumentException(reason);
        }
    }

    static void printLine(Screen screen, String text) {
        byte[] line = (text + "\n").getBytes(StandardCharsets.UTF_8);
        screen.print(line, 0, line.length);
    }

    static String counted(long number, String one, String many) {
        return String.format(Locale.ROOT, "%,d %s", number, number == 1 ? one : many);
    }
}
