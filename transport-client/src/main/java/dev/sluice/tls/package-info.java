/** Reads keys, certificates and authorities from PEM files, for the transports that speak TLS. It is no API. */
@NullMarked
package dev.sluice.tls;

import org.jspecify.annotations.NullMarked;
