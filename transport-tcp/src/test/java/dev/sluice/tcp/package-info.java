/** Tests of TCP and TLS over loopback, and of what needs verified senders: rules and gather. Runs on JUnit's thread. */
package dev.sluice.tcp;
