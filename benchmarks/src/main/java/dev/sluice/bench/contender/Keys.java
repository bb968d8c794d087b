package dev.sluice.bench.contender;

import dev.sluice.Options;
import dev.sluice.bench.process.Child;
import dev.sluice.bench.process.Jvm;
import dev.sluice.bench.process.Resources;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A throwaway self-signed certificate for loopback, which both ends show and trust. */
final class Keys {
    private static final String PASSWORD = "benchmark";

    private Keys() {}

    static Path generate(Resources owner) throws IOException, InterruptedException {
        Path store = owner.directory().resolve("keys.p12");
        var command = new ArrayList<String>();
        command.add(Jvm.plain().home().resolve("bin/keytool").toString());
        command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-validity", "2"));
        command.addAll(List.of("-dname", "CN=bench", "-ext", "san=ip:127.0.0.1"));
        command.addAll(List.of("-keystore", store.toString(), "-storepass", PASSWORD));
        Child.program(owner, "keytool", command).awaitSuccess();
        return store;
    }

    static Options options(Path store) throws IOException, GeneralSecurityException {
        KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
        var own = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        own.init(keys, PASSWORD.toCharArray());
        var trusted = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trusted.init(keys);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(own.getKeyManagers(), trusted.getTrustManagers(), null);
        return Options.defaults().withSslContext(context);
    }
}
