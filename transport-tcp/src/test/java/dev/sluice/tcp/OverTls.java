package dev.sluice.tcp;

import static dev.sluice.tcp.Authority.FLEET;

import dev.sluice.Bus;
import dev.sluice.Hub;
import dev.sluice.Options;
import dev.sluice.Rule;
import dev.sluice.contract.Await;
import dev.sluice.contract.Rig;
import java.nio.file.Path;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/** Runs a test class on {@code tls://} with client certificates. */
interface OverTls extends OverTcp {
    /** Made once, since a context takes longer to make than a connection. */
    Optional<SSLContext> RAW_TLS = Authority.context(FLEET.issue("client", request -> request), FLEET.trustManager())
            .sslContext();

    @Override
    default String freshAddress(Path directory) {
        return "tls://127.0.0.1:" + Ports.free();
    }

    @Override
    default Options hubOptions() {
        return FLEET.member("hub");
    }

    @Override
    default Options clientOptions() {
        return FLEET.member("client");
    }

    @Override
    default Optional<SSLContext> rawTls() {
        return RAW_TLS;
    }

    /** Connects to the rig's hub with a certificate of this name. */
    default Bus agent(Rig rig, String name) {
        return rig.connect(rig.address(), patient(FLEET.member(name)));
    }

    /** Binds the rig's hub with these rules, and one that lets the certificate {@code master} do anything. */
    default Hub hubWith(Rig rig, Rule... rules) {
        return rig.bind(rig.address(), withRules(rig.hubOptions(), rules));
    }

    default Options withRules(Options base, Rule... rules) {
        Options options = base.withRule(Rule.publish("cert:master", "*")).withRule(Rule.subscribe("cert:master", "*"));
        for (Rule rule : rules) {
            options = options.withRule(rule);
        }
        return options;
    }

    default Options patient(Options options) {
        return options.with("connectTimeout", Await.PATIENCE).with("publishTimeout", Await.PATIENCE);
    }
}
