package dev.sluice.unix;

import dev.sluice.Options;
import dev.sluice.contract.BusContract;

/** The portable contract on {@code io=nio}. */
class NioBusContractTest extends BusContract implements UnixUnderTest {
    @Override
    public Options hubOptions() {
        return Options.defaults().with("io", "nio");
    }

    @Override
    public Options clientOptions() {
        return hubOptions();
    }
}
