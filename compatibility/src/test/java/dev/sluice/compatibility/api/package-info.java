/** Holds today's classes to the signatures in {@code release/api.txt}. */
package dev.sluice.compatibility.api;
