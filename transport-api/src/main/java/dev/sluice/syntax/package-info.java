/**
 * How addresses, settings, tags and patterns are spelled, for programs and transports alike. It knows nothing of a bus, and
 * runs on the caller's thread.
 */
@NullMarked
package dev.sluice.syntax;

import org.jspecify.annotations.NullMarked;
