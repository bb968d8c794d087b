/** What a transport implements, and the parsing that all transports share. Runs on the caller's thread. */
@NullMarked
package dev.sluice.spi;

import org.jspecify.annotations.NullMarked;
