package io.chaintally.simnode.bitcoin;

import com.google.common.primitives.Bytes;
import io.chaintally.simnode.Dice;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.web3j.crypto.Hash;

/**
 * An output's script.
 *
 * @param payload its hash, key or data, as hex
 */
public record Script(Kind kind, String payload) {
  private static final String BASE58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
  private static final String BASE32 = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
  private static final int[] GENERATORS = {
    0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd, 0x2a1462b3
  };
  private static final String PREFIX = "bcrt";

  /** With the bytes around its payload, and the sizes of what spends it. */
  public enum Kind {
    PUBKEYHASH("76a914", 20, "88ac", 107, 0),
    SCRIPTHASH("a914", 20, "87", 23, 170),
    WITNESS_V0_KEYHASH("0014", 20, "", 0, 107),
    WITNESS_V0_SCRIPTHASH("0020", 32, "", 0, 252),
    WITNESS_V1_TAPROOT("5120", 32, "", 0, 64),
    PUBKEY("21", 33, "ac", 72, 0),
    MULTISIG("5121", 33, "51ae", 73, 0),
    NULLDATA("6a14", 20, "", 0, 0);

    private final String before;
    private final int payloadBytes;
    private final String after;
    final int signatureBytes;
    final int witnessBytes;

    Kind(String before, int payloadBytes, String after, int signatureBytes, int witnessBytes) {
      this.before = before;
      this.payloadBytes = payloadBytes;
      this.after = after;
      this.signatureBytes = signatureBytes;
      this.witnessBytes = witnessBytes;
    }
  }

  static Script fresh(Kind kind, Dice dice) {
    String payload = dice.hex(kind.payloadBytes).substring(2);
    return new Script(kind, kind.payloadBytes == 33 ? "02" + payload.substring(2) : payload);
  }

  public String hex() {
    return kind.before + payload + kind.after;
  }

  byte[] bytes() {
    return HexFormat.of().parseHex(hex());
  }

  /** As a node shows it: a bare key has none. */
  @Nullable String address() {
    byte[] hash = HexFormat.of().parseHex(payload);
    return switch (kind) {
      case PUBKEYHASH -> base58(111, hash);
      case SCRIPTHASH -> base58(196, hash);
      case WITNESS_V0_KEYHASH, WITNESS_V0_SCRIPTHASH -> bech32(0, hash);
      case WITNESS_V1_TAPROOT -> bech32(1, hash);
      case PUBKEY, MULTISIG, NULLDATA -> null;
    };
  }

  /** Whom the indexer should credit. Null if nobody can spend it. */
  public @Nullable String owner() {
    return switch (kind) {
      case PUBKEY -> hashed().address();
      case MULTISIG -> "script-" + sha256();
      default -> address();
    };
  }

  String sha256() {
    return HexFormat.of().formatHex(Wire.sha256(bytes()));
  }

  /** The usual way to pay a bare key's owner. */
  Script hashed() {
    return new Script(
        Kind.PUBKEYHASH,
        HexFormat.of().formatHex(Hash.sha256hash160(HexFormat.of().parseHex(payload))));
  }

  /** Neither version is 0, so there are no leading zeros to keep. */
  private static String base58(int version, byte[] hash) {
    byte[] body = Bytes.concat(new byte[] {(byte) version}, hash);
    BigInteger rest =
        new BigInteger(1, Bytes.concat(body, Arrays.copyOf(Wire.doubleHash(body), 4)));
    StringBuilder text = new StringBuilder();
    while (rest.signum() > 0) {
      BigInteger[] parts = rest.divideAndRemainder(BigInteger.valueOf(58));
      text.append(BASE58.charAt(parts[1].intValue()));
      rest = parts[0];
    }
    return text.reverse().toString();
  }

  private static String bech32(int version, byte[] program) {
    int groups = (program.length * 8 + 4) / 5;
    BigInteger bits = new BigInteger(1, program).shiftLeft(groups * 5 - program.length * 8);
    int[] data =
        IntStream.concat(
                IntStream.of(version),
                IntStream.range(0, groups)
                    .map(i -> bits.shiftRight(5 * (groups - 1 - i)).intValue() & 31))
            .toArray();
    int checksum =
        Stream.of(
                    PREFIX.chars().map(c -> c >> 5),
                    IntStream.of(0),
                    PREFIX.chars().map(c -> c & 31),
                    IntStream.of(data),
                    IntStream.of(new int[6]))
                .flatMapToInt(part -> part)
                .reduce(1, Script::polymod)
            ^ (version == 0 ? 1 : 0x2bc830a3);
    StringBuilder text = new StringBuilder(PREFIX + "1");
    IntStream.concat(
            IntStream.of(data), IntStream.range(0, 6).map(i -> checksum >> (5 * (5 - i)) & 31))
        .forEach(value -> text.append(BASE32.charAt(value)));
    return text.toString();
  }

  private static int polymod(int state, int value) {
    int next = (state & 0x1ffffff) << 5 ^ value;
    for (int i = 0; i < GENERATORS.length; i++) {
      next ^= (state >> (25 + i) & 1) == 0 ? 0 : GENERATORS[i];
    }
    return next;
  }
}
