package dev.sluice.unix;

import dev.sluice.Options;

/** The suites' hooks for {@code unix:} with {@code io=nio} on both sides. */
interface NioUnderTest extends UnixUnderTest {
    @Override
    default Options hubOptions() {
        return Options.defaults().with("io", "nio");
    }

    @Override
    default Options clientOptions() {
        return hubOptions();
    }
}
