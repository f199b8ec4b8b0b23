package dev.tamis.cli;

import dev.tamis.cli.shell.Exit;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Says what is wrong with a command line. A lambda that names a type of picocli would keep that out of the launcher's archive. */
final class Mistakes implements IParameterExceptionHandler {
    @Override
    public int handleParseException(ParameterException mistake, String[] arguments) {
        CommandLine command = mistake.getCommandLine();
        PrintWriter err = command.getErr();
        if (arguments.length == 0) {
            command.usage(err);
        } else {
            String name = command.getCommandSpec().qualifiedName();
            err.println(name + ": " + withoutPasswords(String.valueOf(mistake.getMessage())));
            UnmatchedArgumentException.printSuggestions(mistake, err);
            err.println("Try '" + name + " --help'.");
        }
        return Exit.WRONG_CALL;
    }

    /** A mistyped option is quoted with its value, which may be the URL of a database or a mail server. */
    private static String withoutPasswords(String message) {
        return message.replaceAll("(?i)(password=)[^']*", "$1...").replaceAll("(://[^:/@']*:)[^']*@", "$1...@");
    }
}
