/** Real NATS servers on loopback, for the tests of {@code nats://} in several modules. It is no API. */
@NullMarked
package dev.sluice.contract.nats;

import org.jspecify.annotations.NullMarked;
