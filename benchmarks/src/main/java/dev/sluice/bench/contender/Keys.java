package dev.sluice.bench.contender;

import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Jvm;
import dev.sluice.bench.process.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A throwaway self-signed certificate for loopback, which both ends show and trust. */
final class Keys {
    private static final String ALIAS = "bench";
    private static final String PASSWORD = "benchmark";

    private Keys() {}

    /** Writes it and its key to PEM files, and returns the settings that name them. */
    static String generate(Resources owner) throws IOException, InterruptedException, GeneralSecurityException {
        Path store = owner.directory().resolve("keys.p12");
        var command = new ArrayList<String>();
        command.add(Jvm.plain().home().resolve("bin/keytool").toString());
        command.addAll(List.of("-genkeypair", "-alias", ALIAS, "-keyalg", "EC", "-validity", "2"));
        command.addAll(List.of("-dname", "CN=bench", "-ext", "san=ip:127.0.0.1"));
        command.addAll(List.of("-keystore", store.toString(), "-storepass", PASSWORD));
        Child.program(owner, "keytool", command).awaitSuccess();
        KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
        Path certificate = write(
                store.resolveSibling("cert.pem"),
                "CERTIFICATE",
                keys.getCertificate(ALIAS).getEncoded());
        Path key = write(
                store.resolveSibling("key.pem"),
                "PRIVATE KEY",
                keys.getKey(ALIAS, PASSWORD.toCharArray()).getEncoded());
        return "?cert=" + certificate + "&key=" + key + "&ca=" + certificate;
    }

    private static Path write(Path file, String label, byte[] encoded) throws IOException {
        String body = Base64.getMimeEncoder().encodeToString(encoded);
        Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        return Files.writeString(file, "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n");
    }
}
