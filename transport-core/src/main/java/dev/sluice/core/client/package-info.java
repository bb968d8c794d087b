/**
 * What a session on the engine's loops needs, whatever its protocol: dialling, keeping each connection up, and adding the
 * connections up to one state. Each connection belongs to its loop.
 */
@NullMarked
package dev.sluice.core.client;

import org.jspecify.annotations.NullMarked;
