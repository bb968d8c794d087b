package dev.sluice.cli.demo;

import dev.sluice.Hub;
import dev.sluice.Options;
import java.io.IOException;
import java.io.OutputStream;

/** The process of the master's hub. */
public final class MasterHub {
    private MasterHub() {}

    /** Takes its address and its store's directory. Runs until its stdin closes. */
    public static void main(String[] args) throws IOException {
        try (Hub hub = Hub.bind(args[0], Options.defaults().with("store", args[1]))) {
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }
}
