package dev.sluice.cli;

import java.util.Map;

/** What a hub takes from its process beyond the streams. */
record Host(Hangups hangups, Map<String, String> environment) {}
