package io.chaintally.wallet.bitcoin;

import com.google.common.base.Joiner;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.bitcoin.BitcoinFormat;
import io.chaintally.chains.bitcoin.Coin;
import io.chaintally.chains.bitcoin.KnownCoin;
import io.chaintally.chains.bitcoin.Owners;
import io.chaintally.ingest.bitcoin.KnownChain;
import io.chaintally.schemas.Failure;
import io.chaintally.wallet.book.Subject;
import io.chaintally.wallet.ledger.Asset;
import io.chaintally.wallet.ledger.Posting;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A chain that providers serve.
 *
 * @param known null for one that only Blockchair is asked about
 */
record Chain(String name, Owners owners, @Nullable KnownCoin known) {
  private static final String SV = "bitcoin-sv";
  private static final Set<String> ON_BLOCKCHAIR =
      Set.of("bitcoin", "bitcoin-testnet", "bitcoin-cash", SV, "litecoin", "dogecoin");

  static Chain named(String name) {
    if (name.equals(SV)) {
      return new Chain(SV, new Owners(new Coin("Bitcoin SV", "BSV", 0, 5, null, null, null)), null);
    }
    KnownCoin known =
        KnownCoin.named(name)
            .filter(one -> one.toString().equals(name))
            .orElseThrow(
                () ->
                    new Failure(
                        "Providers serve no network called " + name,
                        "Name %s or %s".formatted(Joiner.on(", ").join(KnownCoin.values()), SV)));
    return new Chain(name, new Owners(known.coin()), known);
  }

  void requireServedBy(Endpoint.Kind kind) {
    if (kind == Endpoint.Kind.BLOCKCHAIR ? !ON_BLOCKCHAIR.contains(name) : known == null) {
      throw new Failure(
          "%s cannot be asked about %s".formatted(kind.name().toLowerCase(Locale.ROOT), name),
          "Choose another kind of provider");
    }
  }

  /**
   * Whether a provider follows this chain. Anyone can start a test chain, so there a first block
   * that is not known will do.
   */
  boolean isFollowedBy(long height, LongFunction<String> hashAt) {
    List<KnownChain> candidates = KnownChain.startingWith(hashAt.apply(0));
    if (candidates.isEmpty()) {
      return name.endsWith("test") || name.endsWith("testnet");
    }
    return candidates.stream()
        .filter(chain -> chain.coin() == known)
        .anyMatch(
            chain ->
                chain.landmarks().entrySet().stream()
                    .filter(mark -> mark.getKey() > 0 && mark.getKey() <= height)
                    .allMatch(mark -> hashAt.apply(mark.getKey()).equals(mark.getValue())));
  }

  String blockchairPath() {
    return name.replace("-testnet", "/testnet");
  }

  Optional<Subject> identify(String text) {
    BitcoinFormat format = new BitcoinFormat(owners.coin());
    return subject(() -> new Subject(format.hash(text), false))
        .or(() -> subject(() -> new Subject(format.address(text), true)));
  }

  Asset asset() {
    return new Asset(ChainFormat.NATIVE, owners.coin().symbol(), Coin.DECIMALS);
  }

  byte[] script(String address) {
    byte[] script = owners.script(address);
    if (script == null) {
      throw new Failure(address + " names a script that has no address", "Ask an index about it");
    }
    return script;
  }

  Posting posting(String hash, long height, long time, BigInteger change) {
    return new Posting(Posting.Kind.POOLED, hash, height, time, asset(), change, null);
  }

  @Override
  public String toString() {
    return name;
  }

  private static Optional<Subject> subject(Supplier<Subject> reader) {
    try {
      return Optional.of(reader.get());
    } catch (IllegalArgumentException somethingElse) {
      return Optional.empty();
    }
  }
}
