package io.chaintally.chains.bitcoin;

import com.google.common.primitives.Bytes;
import java.util.Arrays;
import org.bitcoinj.base.Bech32;
import org.jspecify.annotations.Nullable;

/** SegWit addresses with any prefix. bitcoinj's own class knows only Bitcoin's. */
final class Segwit {
  private static final class Fives extends Bech32.Bech32Bytes {
    Fives(byte[] values) {
      super(values);
    }
  }

  private Segwit() {}

  static String encode(String prefix, Payee payee) {
    byte[] values = Bytes.concat(new byte[] {(byte) payee.version()}, Bits.toFives(payee.hash()));
    return Bech32.encode(encodingOf(payee.version()), prefix, new Fives(values));
  }

  /** Null, or an {@link IllegalArgumentException}, if it is no such address. */
  static @Nullable Payee decode(String prefix, String text) {
    Bech32.Bech32Data data = Bech32.decode(text);
    byte[] values = data.bytes();
    return data.hrp.equals(prefix) && values.length > 0 && data.encoding == encodingOf(values[0])
        ? Payee.witness(values[0], Bits.toBytes(Arrays.copyOfRange(values, 1, values.length)))
        : null;
  }

  private static Bech32.Encoding encodingOf(int version) {
    return version == 0 ? Bech32.Encoding.BECH32 : Bech32.Encoding.BECH32M;
  }
}
