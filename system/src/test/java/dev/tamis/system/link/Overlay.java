package dev.tamis.system.link;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A test that makes brokers, which are stopped after it. */
@Timeout(300)
abstract class Overlay {
    @TempDir
    Path folder;

    private final List<Node> nodes = new ArrayList<>();

    @AfterEach
    void stopAll() {
        nodes.parallelStream().forEach(Node::close);
    }

    /** Returns one that has yet to be started. */
    Node node(String name) throws IOException {
        Node node = new Node(folder, name);
        nodes.add(node);
        return node;
    }
}
