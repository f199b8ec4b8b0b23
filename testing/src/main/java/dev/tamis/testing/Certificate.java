package dev.tamis.testing;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * A self-signed certificate for 127.0.0.1, secure.test and *.wild.test, and its key, as PEM files.
 *
 * @param trust makes servers that present this certificate, and clients that accept no other
 */
public record Certificate(Path file, Path key, SSLContext trust) {
    private static final String PASSWORD = "unguarded";
    private static final String STORE = "store.p12";

    /** Makes the folder, and the files in it. The algorithm is RSA or EC. */
    public static Certificate make(Path folder, String algorithm) throws IOException, GeneralSecurityException {
        Path storeFile = Files.createDirectories(folder).resolve(STORE);
        List<String> keytool = new ArrayList<>();
        keytool.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        keytool.addAll(List.of(
                "-genkeypair -alias own -dname CN=localhost -ext san=ip:127.0.0.1,dns:secure.test,dns:*.wild.test"
                        .split(" ")));
        keytool.addAll(List.of("-keyalg", algorithm, "-storepass", PASSWORD, "-keystore", storeFile.toString()));
        Process process = new ProcessBuilder(keytool).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(output);
        }
        KeyStore store = KeyStore.getInstance(storeFile.toFile(), PASSWORD.toCharArray());
        TrustManagerFactory trusted = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trusted.init(store);
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, PASSWORD.toCharArray());
        SSLContext trust = SSLContext.getInstance("TLS");
        trust.init(keys.getKeyManagers(), trusted.getTrustManagers(), null);
        return new Certificate(
                write(
                        folder.resolve("cert.pem"),
                        "CERTIFICATE",
                        store.getCertificate("own").getEncoded()),
                write(
                        folder.resolve("key.pem"),
                        "PRIVATE KEY",
                        store.getKey("own", PASSWORD.toCharArray()).getEncoded()),
                trust);
    }

    /** Returns the one certificate that this JVM trusts from the first call on, as an operator would arrange it. */
    public static Certificate installed() {
        return Installed.CERTIFICATE;
    }

    private static final class Installed {
        static final Certificate CERTIFICATE = install();

        private static Certificate install() {
            try {
                Path folder = Files.createTempDirectory("tamis-certificate");
                Certificate made = make(folder, "EC");
                Stream.of(folder, folder.resolve(STORE), made.file(), made.key())
                        .forEach(path -> path.toFile().deleteOnExit());
                System.setProperty(
                        "javax.net.ssl.trustStore", folder.resolve(STORE).toString());
                System.setProperty("javax.net.ssl.trustStorePassword", PASSWORD);
                SSLContext.setDefault(made.trust());
                return made;
            } catch (IOException | GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    private static Path write(Path file, String label, byte[] content) throws IOException {
        String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        return Files.writeString(file, "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n");
    }
}
