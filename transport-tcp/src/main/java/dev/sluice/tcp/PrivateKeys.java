package dev.sluice.tcp;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.Map;

/** Decodes private keys: PKCS #8, and the bare RSA and EC forms, which the JDK and Netty do not read by themselves. */
final class PrivateKeys {
    private static final Map<String, String> SIGNATURES =
            Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA", "EdDSA", "EdDSA");
    private static final byte[] VERSION_0 = {0x02, 1, 0};
    private static final byte SEQUENCE = 0x30;
    private static final byte OCTET_STRING = 0x04;
    private static final byte TWO_LENGTH_BYTES = (byte) 0x82;

    private PrivateKeys() {}

    /** Fails unless the key is the other half of the certified one, which would otherwise show only at the peer. */
    static PrivateKey decode(byte[] der, boolean pkcs8, PublicKey certified) throws GeneralSecurityException {
        PrivateKey key = KeyFactory.getInstance(certified.getAlgorithm())
                .generatePrivate(new PKCS8EncodedKeySpec(pkcs8 ? der : toPkcs8(der, certified)));
        String algorithm = SIGNATURES.get(certified.getAlgorithm());
        if (algorithm != null) {
            Signature signature = Signature.getInstance(algorithm);
            signature.initSign(key);
            signature.update(VERSION_0);
            byte[] signed = signature.sign();
            signature.initVerify(certified);
            signature.update(VERSION_0);
            if (!signature.verify(signed)) {
                throw new InvalidKeyException("the keys are no pair");
            }
        }
        return key;
    }

    /** PKCS #8 is the bare key after its algorithm, which is the first element of the encoded public key too. */
    private static byte[] toPkcs8(byte[] bare, PublicKey certified) {
        byte[] info = certified.getEncoded();
        int start = info[1] >= 0 ? 2 : 2 + (info[1] & 0x7F);
        byte[] algorithm = Arrays.copyOfRange(info, start, start + 2 + info[start + 1]);
        return element(SEQUENCE, VERSION_0, algorithm, element(OCTET_STRING, bare));
    }

    private static byte[] element(byte type, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteBuffer out = ByteBuffer.allocate(4 + length).put(type);
        // DER allows only the shortest form of a length.
        if (length > 0xFF) {
            out.put(TWO_LENGTH_BYTES).putShort((short) length);
        } else if (length > 0x7F) {
            out.put((byte) (TWO_LENGTH_BYTES - 1)).put((byte) length);
        } else {
            out.put((byte) length);
        }
        Arrays.stream(parts).forEach(out::put);
        return Arrays.copyOf(out.array(), out.position());
    }
}
