package dev.sluice.cli.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.sluice.Data;
import dev.sluice.Payload;
import dev.sluice.syntax.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns JSON into payload values. Whatever msgpack cannot hold is an {@link IllegalArgumentException}. */
public final class JsonReader {
    /** A payload has at most 256 levels, a {@code $map} spells one as three, and a line and a leaf add one each. */
    private static final int MAX_DEPTH = 3 * 256 + 2;

    private static final int MAX_INTEGER_CHARS = 20;
    private static final Pattern ZERO = Pattern.compile("-?[0.]+([eE].*)?");

    /** Jackson's advice on its own settings, and its second location. */
    private static final Pattern JARGON =
            Pattern.compile("(?s)(: enable `| \\(not recognized| \\(for \\w+ starting).*");

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private final JsonParser in;

    private JsonReader(JsonParser in) {
        this.in = in;
    }

    /** Encodes a text that holds one JSON object. */
    public static Payload payload(String json) {
        return payloadOf(read(json));
    }

    static Payload payloadOf(@Nullable Object value) {
        if (value instanceof Data data) {
            return Payload.of(data);
        }
        throw new IllegalArgumentException("the data must be a JSON object; wrap it like {\"value\": ...}");
    }

    static @Nullable Object read(String json) {
        try (JsonParser in = FACTORY.createParser(json)) {
            if (in.nextToken() == null) {
                throw new IllegalArgumentException("the JSON is empty; write {} for an event without data");
            }
            Object value = new JsonReader(in).value(1);
            if (in.nextToken() != null) {
                throw new IllegalArgumentException(
                        "a second JSON value begins" + at(in.currentTokenLocation()) + "; give one for each event");
            }
            return value;
        } catch (JsonEOFException e) {
            throw new IllegalArgumentException("the JSON is cut short" + at(e.getLocation()), e);
        } catch (JsonProcessingException e) {
            String why = JARGON.matcher(e.getOriginalMessage()).replaceFirst("");
            String remedy = why.startsWith("Non-standard token") ? "; write {\"$float\": \"nan\"}, inf or -inf" : "";
            throw new IllegalArgumentException("invalid JSON" + at(e.getLocation()) + ": " + why + remedy, e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String at(@Nullable JsonLocation place) {
        if (place == null) {
            return "";
        }
        return " at " + (place.getLineNr() > 1 ? "line " + place.getLineNr() + ", " : "") + "column "
                + place.getColumnNr();
    }

    private @Nullable Object value(int depth) throws IOException {
        if (depth > MAX_DEPTH && in.currentToken().isStructStart()) {
            throw new IllegalArgumentException("the JSON is nested deeper than the limit of 256 levels; flatten it");
        }
        return switch (in.currentToken()) {
            case START_OBJECT -> object(depth);
            case START_ARRAY -> array(depth);
            case VALUE_STRING -> in.getText();
            case VALUE_NUMBER_INT -> integer();
            case VALUE_NUMBER_FLOAT -> fraction();
            case VALUE_TRUE, VALUE_FALSE -> in.getBooleanValue();
            default -> null;
        };
    }

    private Object object(int depth) throws IOException {
        List<Map.Entry<String, @Nullable Object>> pairs = new ArrayList<>();
        boolean special = false;
        for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
            in.nextToken();
            special |= SpecialForms.isName(key);
            pairs.add(new SimpleImmutableEntry<String, @Nullable Object>(key, value(depth + 1)));
        }
        Data object = Data.ofPairs(pairs);
        return special ? SpecialForms.read(object) : object;
    }

    private Object array(int depth) throws IOException {
        List<@Nullable Object> items = new ArrayList<>();
        while (in.nextToken() != JsonToken.END_ARRAY) {
            items.add(value(depth + 1));
        }
        return items;
    }

    private Object integer() throws IOException {
        if (in.getTextLength() <= MAX_INTEGER_CHARS) {
            if (in.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
                return in.getLongValue();
            }
            BigInteger number = in.getBigIntegerValue();
            if (number.signum() > 0 && number.bitLength() <= Long.SIZE) {
                return number;
            }
        }
        throw outOfRange("is outside -2^63 to 2^64-1");
    }

    private double fraction() throws IOException {
        double number = in.getDoubleValue();
        if (Double.isInfinite(number)
                || (number == 0 && !ZERO.matcher(in.getText()).matches())) {
            throw outOfRange("is outside the range of a 64-bit float");
        }
        return number;
    }

    private IllegalArgumentException outOfRange(String why) throws IOException {
        return new IllegalArgumentException("the number " + Text.quote(in.getText()) + at(in.currentTokenLocation())
                + " " + why + "; send it as a string");
    }
}
