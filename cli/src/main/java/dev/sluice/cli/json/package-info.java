/** The JSON spelling of payloads, deliveries and status, in both directions. It runs on the calling thread. */
@NullMarked
package dev.sluice.cli.json;

import org.jspecify.annotations.NullMarked;
