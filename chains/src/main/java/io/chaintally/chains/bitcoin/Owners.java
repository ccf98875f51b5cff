package io.chaintally.chains.bitcoin;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bitcoinj.base.Base58;
import org.bitcoinj.base.Sha256Hash;
import org.jspecify.annotations.Nullable;

/** Who owns an output on one chain. Only its script decides, so no node's version can change it. */
public record Owners(Coin coin) {
  /** With its SHA-256, this names a script that has no address. */
  private static final String BY_HASH = "script-";

  private static final Pattern HASHED = Pattern.compile(BY_HASH + "[0-9a-f]{64}");
  private static final byte OP_RETURN = 0x6a;
  private static final int MAX_SCRIPT_BYTES = 10_000;
  private static final int MAX_ADDRESS_LENGTH = 128;

  /** Null if nodes leave the output out of their set of unspent ones. */
  public @Nullable String of(byte[] output) {
    byte[] script = scriptIn(output);
    if ((script.length > 0 && script[0] == OP_RETURN) || script.length > MAX_SCRIPT_BYTES) {
      return null;
    }
    Payee payee = Payee.of(script);
    String address = payee == null ? null : spell(payee);
    return address != null ? address : BY_HASH + Sha256Hash.of(script);
  }

  /** An output's script, without the tokens that can stand in front of it. */
  public byte[] scriptIn(byte[] output) {
    return coin.cashAddr() == null ? output : CashTokens.scriptIn(output);
  }

  /**
   * The owner that any valid spelling names.
   *
   * @throws IllegalArgumentException if it is no address of this chain
   */
  public String canonical(String text) {
    String lower = Ascii.toLowerCase(text);
    return HASHED.matcher(lower).matches() ? lower : requireNonNull(spell(parse(text)));
  }

  /** The script that pays a canonical address. Null for an owner that is a script's hash. */
  public byte @Nullable [] script(String owner) {
    return owner.startsWith(BY_HASH) ? null : parse(owner).script();
  }

  /** Whether outputs can pay this owner with a script that {@link #script} does not give. */
  public boolean hasOtherScripts(String owner) {
    return owner.startsWith(BY_HASH) || parse(owner).kind() == Payee.Kind.KEY;
  }

  private @Nullable String spell(Payee payee) {
    if (payee.kind() == Payee.Kind.WITNESS) {
      return coin.bech32() == null ? null : Segwit.encode(coin.bech32(), payee);
    }
    if (coin.cashAddr() != null) {
      return CashAddr.encode(coin.cashAddr(), payee);
    }
    int version = payee.kind() == Payee.Kind.KEY ? coin.p2pkh() : coin.p2sh();
    return payee.hash().length == Payee.SHORT_HASH
        ? Base58.encodeChecked(version, payee.hash())
        : null;
  }

  private Payee parse(String text) {
    String bech32 = coin.bech32();
    String cashAddr = coin.cashAddr();
    return Stream.<Supplier<@Nullable Payee>>of(
            () -> bech32 == null ? null : Segwit.decode(bech32, text),
            () -> cashAddr == null ? null : CashAddr.decode(cashAddr, text),
            () -> fromBase58(text))
        .filter(form -> text.length() <= MAX_ADDRESS_LENGTH)
        .map(Owners::attempt)
        .flatMap(Optional::stream)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "expected an address of %s with a right checksum, such as %s"
                        .formatted(
                            coin.name(),
                            spell(new Payee(Payee.Kind.KEY, new byte[Payee.SHORT_HASH])))));
  }

  private @Nullable Payee fromBase58(String text) {
    byte[] bytes = Base58.decodeChecked(text);
    if (bytes.length != 1 + Payee.SHORT_HASH) {
      return null;
    }
    int version = bytes[0] & 0xff;
    byte[] hash = Arrays.copyOfRange(bytes, 1, bytes.length);
    if (version == coin.p2pkh()) {
      return new Payee(Payee.Kind.KEY, hash);
    }
    return version == coin.p2sh() || Objects.equals(version, coin.oldP2sh())
        ? new Payee(Payee.Kind.SCRIPT, hash)
        : null;
  }

  private static Optional<Payee> attempt(Supplier<@Nullable Payee> form) {
    try {
      return Optional.ofNullable(form.get());
    } catch (IllegalArgumentException ofAnotherForm) {
      return Optional.empty();
    }
  }
}
