package dev.sluice.core.session;

import dev.sluice.SluiceException;
import dev.sluice.client.BridgeClaim;
import dev.sluice.client.BridgeState;
import dev.sluice.core.wire.BridgeFrames;
import dev.sluice.core.wire.Features;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The claims of a client's bridges that have no answer yet. They are made again after a cut. It belongs to the writer loop. */
final class BridgeClaims {
    private final Map<Integer, Open> open = new LinkedHashMap<>();
    private @Nullable PublishLink connection;
    private long hubFeatures;
    private @Nullable SluiceException denial;
    private int lastId;

    void add(BridgeClaim claim, CompletableFuture<BridgeState> answer) {
        var request = new Open(new BridgeFrames.Claim(++lastId, claim), answer);
        open.values().removeIf(other -> other.answer.isDone());
        open.put(lastId, request);
        ask(request);
    }

    void attach(PublishLink link, long features) {
        connection = link;
        hubFeatures = features;
        List.copyOf(open.values()).forEach(this::ask);
    }

    void detach() {
        connection = null;
    }

    /** Fails every claim, now and later, for a client that may not publish; null lifts that. */
    void deny(@Nullable SluiceException reason) {
        denial = reason;
        if (reason != null && connection == null) {
            List.copyOf(open.values()).forEach(this::ask);
        }
    }

    void onGranted(BridgeFrames.Granted granted) {
        Open request = open.remove(granted.id());
        if (request != null) {
            request.answer.complete(granted.state());
        }
    }

    void onRefused(int id, SluiceException reason) {
        Open request = open.remove(id);
        if (request != null) {
            request.answer.completeExceptionally(reason);
        }
    }

    private void ask(Open request) {
        if (connection == null) {
            if (denial != null) {
                onRefused(request.frame.id(), denial);
            }
        } else if (!Features.has(hubFeatures, Features.BRIDGES)) {
            onRefused(request.frame.id(), Features.missing("bridges"));
        } else if (!request.answer.isDone()) {
            connection.send(request.frame);
        }
    }

    private record Open(BridgeFrames.Claim frame, CompletableFuture<BridgeState> answer) {}
}
