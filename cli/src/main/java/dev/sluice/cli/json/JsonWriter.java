package dev.sluice.cli.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import dev.sluice.Data;
import dev.sluice.Ext;
import dev.sluice.Payload;
import dev.sluice.RawString;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Spells payload values as JSON that {@link JsonReader} reads back, and that cannot steer a terminal. */
public final class JsonWriter {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .build();
    private static final DefaultIndenter INDENT = new DefaultIndenter("  ", "\n");
    private static final DefaultPrettyPrinter INDENTED = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                    .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                    .withObjectEmptySeparator("")
                    .withArrayEmptySeparator(""))
            .withObjectIndenter(INDENT)
            .withArrayIndenter(INDENT);

    private final JsonGenerator out;

    private JsonWriter(JsonGenerator out) {
        this.out = out;
    }

    /** The value on one line. */
    public static String compact(Object value) {
        var text = new StringBuilder();
        write(value, false, text::append);
        return text.toString();
    }

    /** Gives out the value's JSON in small pieces, since the whole can be hundreds of times the size of its payload. */
    public static void write(Object value, boolean indent, Consumer<String> pieces) {
        try (JsonGenerator out = FACTORY.createGenerator(new TerminalSafeWriter(pieces))) {
            if (indent) {
                out.setPrettyPrinter(INDENTED.createInstance());
            }
            new JsonWriter(out).value(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void value(@Nullable Object value) throws IOException {
        if (value == null) {
            out.writeNull();
        } else if (value instanceof String text) {
            out.writeString(text);
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof Number number) {
            number(number);
        } else if (value instanceof Map<?, ?> map) {
            map(map instanceof Data data ? data.pairs() : map.entrySet());
        } else if (value instanceof List<?> list) {
            out.writeStartArray();
            for (Object item : list) {
                value(item);
            }
            out.writeEndArray();
        } else if (value instanceof RawString raw) {
            binary("$str", raw.bytes());
        } else if (value instanceof Ext ext) {
            out.writeStartObject();
            out.writeNumberField("$ext", ext.type());
            out.writeBinaryField("base64", ext.bytes());
            out.writeEndObject();
        } else if (value instanceof Payload undecoded) {
            out.writeStartObject();
            out.writeFieldName("$bin");
            out.writeBinary(new PayloadInput(undecoded), undecoded.size());
            out.writeEndObject();
        } else {
            binary("$bin", (byte[]) value);
        }
    }

    private void number(Number number) throws IOException {
        double real = number.doubleValue();
        if (number instanceof BigInteger unsigned) {
            out.writeNumber(unsigned);
        } else if (!(number instanceof Double || number instanceof Float)) {
            out.writeNumber(number.longValue());
        } else if (Double.isFinite(real)) {
            out.writeNumber(real);
        } else {
            special("$float", Double.isNaN(real) ? "nan" : real > 0 ? "inf" : "-inf");
        }
    }

    private void map(Collection<? extends Map.Entry<?, ?>> pairs) throws IOException {
        out.writeStartObject();
        if (fitsAnObject(pairs)) {
            for (Map.Entry<?, ?> pair : pairs) {
                out.writeFieldName((String) pair.getKey());
                value(pair.getValue());
            }
        } else {
            out.writeArrayFieldStart("$map");
            for (Map.Entry<?, ?> pair : pairs) {
                out.writeStartArray();
                value(pair.getKey());
                value(pair.getValue());
                out.writeEndArray();
            }
            out.writeEndArray();
        }
        out.writeEndObject();
    }

    private static boolean fitsAnObject(Collection<? extends Map.Entry<?, ?>> pairs) {
        var seen = new HashSet<String>();
        for (Map.Entry<?, ?> pair : pairs) {
            if (!(pair.getKey() instanceof String key) || key.startsWith("$") || !seen.add(key)) {
                return false;
            }
        }
        return true;
    }

    private void special(String name, String text) throws IOException {
        out.writeStartObject();
        out.writeStringField(name, text);
        out.writeEndObject();
    }

    private void binary(String name, byte[] bytes) throws IOException {
        out.writeStartObject();
        out.writeBinaryField(name, bytes);
        out.writeEndObject();
    }
}
