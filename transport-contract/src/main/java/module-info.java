// The test suite that every transport with a hub passes.
open module dev.sluice.contract {
    requires transitive dev.sluice;
    requires transitive org.junit.jupiter.api;
    requires transitive org.junit.jupiter.params;
    requires org.assertj.core;

    exports dev.sluice.contract;
}
