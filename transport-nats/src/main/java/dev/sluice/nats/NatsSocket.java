package dev.sluice.nats;

import io.nats.client.Connection;
import io.nats.client.impl.SocketDataPort;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.util.Objects;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * The socket under a jnats connection. Unlike jnats's own, it checks the server's host name in TLS, and reports a failure
 * during the greeting at once. Only jnats makes one, by its name.
 */
public final class NatsSocket extends SocketDataPort {
    private final HeaderFilter headers = new HeaderFilter();
    private volatile @Nullable Socket beneathTls;

    /** For jnats. */
    public NatsSocket() {}

    @Override
    public void upgradeToSecure() throws IOException {
        SSLContext context = Objects.requireNonNull(options().getSslContext());
        beneathTls = socket;
        // The field host has the address to which jnats resolved the name.
        String name = options().getServers().get(0).getHost();
        var secure = (SSLSocket) context.getSocketFactory().createSocket(socket, name, port, true);
        SSLParameters parameters = secure.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secure.setSSLParameters(parameters);
        secure.startHandshake();
        socket = secure;
        in = secure.getInputStream();
        out = secure.getOutputStream();
        isSecure = true;
    }

    /** Wakes the reader under TLS too, for which closing would otherwise wait a second. */
    @Override
    public void shutdownInput() throws IOException {
        Socket plain = beneathTls;
        if (plain == null) {
            super.shutdownInput();
        } else {
            plain.shutdownInput();
        }
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        try {
            int count = super.read(bytes, offset, length);
            if (count < 0) {
                throw new EOFException("the server closed the connection");
            }
            headers.filter(bytes, offset, count);
            return count;
        } catch (IOException e) {
            ((Dial) options().getErrorListener()).onReadFailed(e);
            throw e;
        }
    }

    private io.nats.client.Options options() {
        // The field's own type is not public.
        Connection owner = connection;
        return owner.getOptions();
    }
}
