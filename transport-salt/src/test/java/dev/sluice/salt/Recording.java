package dev.sluice.salt;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.Data;
import dev.sluice.Ext;
import dev.sluice.Payload;
import java.io.IOException;
import java.io.InputStream;
import java.util.AbstractMap.SimpleEntry;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** A stream recorded from Salt, and the events that Python decoded from it. */
record Recording(String name, Framing framing) {
    record Line(String tag, Payload payload) {}

    static List<Recording> all() {
        return List.of(
                new Recording("3006.25-types-master_pub", Framing.BARE),
                new Recording("3006.25-types-master_pull", Framing.BARE),
                new Recording("3006.27-types-master_pub", Framing.PREFIXED),
                new Recording("3006.27-types-master_pull", Framing.PREFIXED),
                new Recording("3008.2-types-master_pub", Framing.BARE),
                new Recording("3008.2-types-master_pull", Framing.PREFIXED));
    }

    byte[] stream() throws IOException {
        return resource(".bin");
    }

    List<Line> lines() throws IOException {
        return new ObjectMapper()
                .readerFor(JsonNode.class).<JsonNode>readValues(resource(".jsonl")).readAll().stream()
                        .map(line -> new Line(line.get("tag").asText(), Payload.of((Data) value(line.get("data")))))
                        .toList();
    }

    private byte[] resource(String suffix) throws IOException {
        try (InputStream in = Recording.class.getResourceAsStream("/recordings/" + name + suffix)) {
            return in.readAllBytes();
        }
    }

    private static Object value(JsonNode node) {
        return switch (node.getNodeType()) {
            case STRING -> node.textValue();
            case NUMBER -> node.numberValue();
            case BOOLEAN -> node.booleanValue();
            case ARRAY -> node.valueStream().map(Recording::value).toList();
            case OBJECT -> object(node);
            default -> null;
        };
    }

    private static Object object(JsonNode node) {
        if (node.has("$bin")) {
            return Base64.getDecoder().decode(node.get("$bin").asText());
        }
        if (node.has("$ext")) {
            return new Ext(
                    node.get("$ext").asInt(),
                    Base64.getDecoder().decode(node.get("base64").asText()));
        }
        if (node.has("$float")) {
            return Double.valueOf(
                    node.get("$float").asText().replace("nan", "NaN").replace("inf", "Infinity"));
        }
        List<Map.Entry<Object, Object>> pairs = new ArrayList<>();
        if (node.has("$map")) {
            node.get("$map").forEach(pair -> pairs.add(new SimpleEntry<>(value(pair.get(0)), value(pair.get(1)))));
        } else {
            node.forEachEntry((key, item) -> pairs.add(new SimpleEntry<>(key, value(item))));
        }
        return Data.ofPairs(pairs);
    }
}
