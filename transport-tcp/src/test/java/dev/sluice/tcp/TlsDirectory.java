package dev.sluice.tcp;

import dev.sluice.Options;
import dev.sluice.contract.Await;
import dev.sluice.contract.Rig;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** One side's {@code cert}, {@code key} and {@code ca} files, which a test may change. */
record TlsDirectory(Path path) {
    static TlsDirectory of(Rig rig, X509Bundle own, String ca) throws IOException {
        return new TlsDirectory(rig.directory())
                .write("cert", own.getCertificatePathPEM())
                .write("key", own.getPrivateKeyPEM())
                .write("ca", ca);
    }

    TlsDirectory write(String setting, String text) throws IOException {
        Files.writeString(path.resolve(setting), text);
        return this;
    }

    Options options() {
        return Options.defaults()
                .with("connectTimeout", Await.PATIENCE)
                .with("cert", path.resolve("cert").toString())
                .with("key", path.resolve("key").toString())
                .with("ca", path.resolve("ca").toString());
    }
}
