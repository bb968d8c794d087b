/** Runs the release's real jars against today's code, in child processes. {@code compatibility/run} builds those jars. */
package dev.sluice.compatibility.jars;
