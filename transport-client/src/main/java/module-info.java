/** What every {@code Bus} needs, whatever its transport. */
module dev.sluice.client {
    requires transitive dev.sluice;
    requires org.slf4j;

    exports dev.sluice.runtime to
            dev.sluice.core,
            dev.sluice.salt,
            dev.sluice.tcp,
            dev.sluice.unix;
}
