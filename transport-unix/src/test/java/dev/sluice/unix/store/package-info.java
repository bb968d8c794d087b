/** The promises of a hub with {@code store=DIR}, seen from outside: through the API, with real processes and real files. */
package dev.sluice.unix.store;
