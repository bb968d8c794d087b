/** Micrometer binders for a bus and a hub. */
module dev.sluice.metrics {
    requires transitive dev.sluice;
    requires transitive micrometer.core;

    exports dev.sluice.metrics;
}
