package dev.tamis.cli;

import dev.tamis.cli.shell.Exit;

/** What a run, or a part of one, has met. Only messages that could be read count as messages. */
final class Tally {
    long messages;
    long matched;
    long matches;
    long bytes;
    long unreadable;

    void add(Tally other) {
        messages += other.messages;
        matched += other.matched;
        matches += other.matches;
        bytes += other.bytes;
        unreadable += other.unreadable;
    }

    int exitStatus() {
        return unreadable == 0 ? Exit.OK : Exit.UNREADABLE;
    }
}
