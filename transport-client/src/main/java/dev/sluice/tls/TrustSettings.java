package dev.sluice.tls;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.security.cert.CertificateParsingException;
import java.util.HexFormat;

/**
 * Reads the trust settings that OpenSSL puts after the certificate in a {@code TRUSTED CERTIFICATE} block. They are a DER
 * sequence that may hold a list of trusted purposes and a list of rejected ones.
 */
public final class TrustSettings {
    private static final byte TRUSTED = 0x30;
    private static final byte REJECTED = (byte) 0xA0;
    private static final ByteBuffer ANY_PURPOSE = ByteBuffer.wrap(HexFormat.of().parseHex("551d2500"));
    private static final int MAX_LENGTH_BYTES = 3;

    /** What the peer's certificate is used for. */
    public enum Purpose {
        SERVER_AUTH("2b06010505070301"),
        CLIENT_AUTH("2b06010505070302");

        private final String encodedOid;

        Purpose(String encodedOid) {
            this.encodedOid = encodedOid;
        }
    }

    private TrustSettings() {}

    /** As in OpenSSL, the purpose must not be rejected, and must be among the trusted ones if there is such a list. */
    public static boolean allow(Purpose purpose, byte[] der) throws CertificateParsingException {
        if (der.length == 0) {
            return true;
        }
        try {
            ByteBuffer settings = nextContent(ByteBuffer.wrap(der));
            while (settings.hasRemaining()) {
                byte type = settings.get(settings.position());
                ByteBuffer content = nextContent(settings);
                if ((type == TRUSTED && !lists(purpose, content)) || (type == REJECTED && lists(purpose, content))) {
                    return false;
                }
            }
            return true;
        } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
            throw new CertificateParsingException("the trust settings are cut short", e);
        }
    }

    private static boolean lists(Purpose purpose, ByteBuffer oids) throws CertificateParsingException {
        ByteBuffer wanted = ByteBuffer.wrap(HexFormat.of().parseHex(purpose.encodedOid));
        while (oids.hasRemaining()) {
            ByteBuffer oid = nextContent(oids);
            if (oid.equals(wanted) || oid.equals(ANY_PURPOSE)) {
                return true;
            }
        }
        return false;
    }

    /** Moves past one element, and returns it without its type and length. */
    private static ByteBuffer nextContent(ByteBuffer der) throws CertificateParsingException {
        der.get();
        int length = der.get();
        if (length < 0) {
            int lengthBytes = length & 0x7F;
            if (lengthBytes == 0 || lengthBytes > MAX_LENGTH_BYTES) {
                throw new CertificateParsingException("the trust settings have a length of " + lengthBytes + " bytes");
            }
            length = 0;
            for (int i = 0; i < lengthBytes; i++) {
                length = (length << Byte.SIZE) | Byte.toUnsignedInt(der.get());
            }
        }
        ByteBuffer content = der.slice(der.position(), length);
        der.position(der.position() + length);
        return content;
    }
}
