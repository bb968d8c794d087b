package dev.sluice.cli;

import dev.sluice.syntax.Settings;
import dev.sluice.syntax.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Map;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the value of {@code --since}, which is a time before now or an ISO instant. */
final class StartTime implements ITypeConverter<Instant> {
    static final String DESCRIPTION =
            "Begin at a time: this long ago, as in 2h, or at an instant, as in 2026-03-02T09:15Z.";

    @Override
    public Instant convert(String text) {
        try {
            return text.contains(":")
                    ? OffsetDateTime.parse(text).toInstant()
                    : Instant.now().minus(new Settings(Map.of("since", text)).duration("since", Duration.ZERO));
        } catch (DateTimeParseException | IllegalArgumentException e) {
            throw new TypeConversionException(
                    Text.quote(text) + " is neither a duration up to 365d, like 90s or 2h, nor an"
                            + " ISO instant with its time zone, like 2026-03-02T09:15Z or 2026-03-02T10:15:04+01:00");
        }
    }
}
