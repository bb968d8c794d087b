package dev.sluice.tcp;

import dev.sluice.Options;
import dev.sluice.contract.BusContract;

/** The portable contract between the JDK's engine, which an {@code SSLContext} always gets, and a native client. */
class TlsBusTest extends BusContract implements OverTls {
    private static final Options HUB = Authority.context(Authority.FLEET.issue("hub"), Authority.FLEET.trustManager());

    @Override
    public Options hubOptions() {
        return HUB;
    }
}
