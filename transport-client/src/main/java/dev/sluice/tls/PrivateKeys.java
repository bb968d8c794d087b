package dev.sluice.tls;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.interfaces.ECPublicKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Decodes private keys: PKCS #8, and the bare RSA and EC forms, which the JDK and Netty do not read by themselves. */
final class PrivateKeys {
    static final String SUPPORTED = "use a key on P-256, P-384 or P-521, or an Ed25519 or RSA key";

    /** The object identifiers of P-256, P-384 and P-521 in DER, since JDKs differ in what they call a curve. */
    private static final Set<String> CURVES = Set.of("06082a8648ce3d030107", "06052b81040022", "06052b81040023");

    private static final Map<String, String> SIGNATURES =
            Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA", "EdDSA", "EdDSA");
    private static final byte[] VERSION_0 = {0x02, 1, 0};
    private static final byte SEQUENCE = 0x30;
    private static final byte OCTET_STRING = 0x04;
    private static final byte TWO_LENGTH_BYTES = (byte) 0x82;

    private PrivateKeys() {}

    /** What kind of key this is, as in "on the curve secp256k1", if the JDK's TLS 1.3 cannot sign with it. */
    static Optional<String> unsupportedKind(PublicKey certified) {
        if (!(certified instanceof ECPublicKey onCurve)) {
            String algorithm = certified.getAlgorithm();
            return algorithm.matches("RSA.*|Ed.*") ? Optional.empty() : Optional.of("of the type " + algorithm);
        }
        try {
            AlgorithmParameters curve = AlgorithmParameters.getInstance("EC");
            curve.init(onCurve.getParams());
            return CURVES.contains(HexFormat.of().formatHex(curve.getEncoded()))
                    ? Optional.empty()
                    : Optional.of("on the curve " + curve);
        } catch (GeneralSecurityException | IOException e) {
            return Optional.of("on a curve without a name");
        }
    }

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
