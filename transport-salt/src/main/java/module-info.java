/** The {@code salt:} transport. */
module dev.sluice.salt {
    requires transitive dev.sluice;
    requires dev.sluice.core;
    requires io.netty.common;

    provides dev.sluice.Transport with
            dev.sluice.salt.SaltTransport;
}
