/** The {@code sluice} command. It exports nothing. */
module dev.sluice.cli {
    requires com.fasterxml.jackson.core;
    requires dev.sluice;
    requires info.picocli;

    opens dev.sluice.cli to
            info.picocli;
}
