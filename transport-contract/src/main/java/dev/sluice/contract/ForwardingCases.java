package dev.sluice.contract;

import static dev.sluice.contract.Floods.LOG_SIZE;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.Capability;
import dev.sluice.contract.HubRing.Style;
import dev.sluice.contract.HubRing.Wiring;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Forwarding between flooded hubs loses nothing. Holds are an hour, so a wait that only a hold's end could break hangs. */
interface ForwardingCases {
    @ParameterizedTest
    @EnumSource
    default void forwardingBothWaysLosesNothing(Style style, Rig rig) {
        new HubRing(rig, Wiring.FORWARDERS_SHARE, LOG_SIZE, LOG_SIZE).check(style);
    }

    @ParameterizedTest
    @EnumSource
    default void forwardingBothWaysThroughBusesThatOnlyPublishLosesNothing(Style style, Rig rig) {
        new HubRing(rig, Wiring.SEPARATE, LOG_SIZE, LOG_SIZE).check(style);
    }

    @ParameterizedTest
    @EnumSource
    default void forwardingBothWaysThroughTheBusesThatFloodLosesNothing(Style style, Rig rig) {
        new HubRing(rig, Wiring.ONE_BUS, LOG_SIZE, LOG_SIZE).check(style);
    }

    @ParameterizedTest
    @CsvSource({"HANDLER,ONE_BUS", "HANDLER,SEPARATE", "FLUSHING_HANDLER,FORWARDERS_SHARE", "POLLER,SEPARATE"})
    default void forwardingInARingOfThreeLosesNothing(Style style, Wiring wiring, Rig rig) {
        new HubRing(rig, wiring, LOG_SIZE, LOG_SIZE, LOG_SIZE).check(style);
    }

    @ParameterizedTest
    @CsvSource({"HANDLER,SEPARATE", "FLUSHING_HANDLER,FORWARDERS_SHARE", "POLLER,ONE_BUS"})
    default void forwardingBetweenLogsOfDifferentSizesLosesNothing(Style style, Wiring wiring, Rig rig) {
        new HubRing(rig, wiring, LOG_SIZE / 2, 8 * LOG_SIZE).check(style);
    }

    /** Each flood is four logs long. */
    @Test
    default void bridgingBothWaysLosesNothing(Rig rig) {
        rig.hub();
        assumeTrue(rig.bus().supports(Capability.BRIDGES), "the transport has no bridges");

        BridgedFloods.check(rig, "logSize=256KiB", "maxEventSize=16KiB");
    }
}
