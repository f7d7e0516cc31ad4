import everypath.Everypath;
import java.util.Arrays;
import org.apache.commons.codec.DecoderException;
import org.apache.commons.codec.binary.Base64;
import org.apache.commons.codec.binary.Hex;

/** Decoding gives back what commons-codec has encoded, for each length up to 8 bytes. */
final class RoundTrips {
    private RoundTrips() {}

    private static byte[] bytes() {
        int length = Everypath.anyInt("length", 0, 8);
        for (int known = 0; ; known++) {
            if (known == length) {
                return Everypath.anyBytes("bytes", known);
            }
        }
    }

    static void hex() throws DecoderException {
        byte[] bytes = bytes();
        assert Arrays.equals(Hex.decodeHex(Hex.encodeHexString(bytes)), bytes);
    }

    static void base64() {
        byte[] bytes = bytes();
        assert Arrays.equals(Base64.decodeBase64(Base64.encodeBase64(bytes)), bytes);
    }

    /** This is false, since the decoder passes over what is not in its alphabet. */
    static void base64Backwards() {
        byte[] text = Everypath.anyBytes("text", 4);
        assert Arrays.equals(Base64.encodeBase64(Base64.decodeBase64(text)), text);
    }
}
