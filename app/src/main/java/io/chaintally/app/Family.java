package io.chaintally.app;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Enums;
import com.google.common.base.Suppliers;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.algorand.AlgorandFormat;
import io.chaintally.chains.bitcoin.BitcoinFormat;
import io.chaintally.chains.bitcoin.Coin;
import io.chaintally.chains.cosmos.CosmosFormat;
import io.chaintally.chains.cosmos.CosmosNetwork;
import io.chaintally.chains.evm.EvmFormat;
import io.chaintally.chains.hathor.HathorFormat;
import io.chaintally.topology.BlockDecoder;
import io.chaintally.topology.algorand.AlgorandDecoder;
import io.chaintally.topology.bitcoin.BitcoinDecoder;
import io.chaintally.topology.cosmos.CosmosDecoder;
import io.chaintally.topology.evm.EvmDecoder;
import io.chaintally.topology.hathor.HathorDecoder;
import java.util.Locale;
import java.util.Optional;

/** The chain families, and the parts of each that follow ingest. */
public enum Family {
  EVM,
  ALGORAND,
  BITCOIN,
  COSMOS,
  HATHOR;

  /** By its name in any letter case. */
  public static Optional<Family> named(String name) {
    return Enums.getIfPresent(Family.class, name.toUpperCase(Locale.ROOT)).toJavaUtil();
  }

  /** As in {@code --chain}. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  public Estimate.Pace pace() {
    return this == BITCOIN ? new Estimate.Pace(10_000, 1_300) : new Estimate.Pace(13_000, 900);
  }

  ChainFormat format(StoredNetwork network) {
    return switch (this) {
      case EVM -> new EvmFormat();
      case ALGORAND -> new AlgorandFormat();
      case HATHOR -> new HathorFormat();
      case BITCOIN -> new BitcoinFormat(() -> Optional.ofNullable(Coin.storedIn(network.source())));
      case COSMOS ->
          new CosmosFormat(Suppliers.memoize(() -> CosmosNetwork.storedIn(network.source())));
    };
  }

  BlockDecoder.Factory decoders(StoredNetwork network) {
    return switch (this) {
      case EVM -> EvmDecoder::new;
      case BITCOIN -> BitcoinDecoder::new;
      case COSMOS -> CosmosDecoder::new;
      case ALGORAND ->
          memory -> new AlgorandDecoder(memory, requireNonNull(network.stake()).exitLag());
      case HATHOR -> HathorDecoder::new;
    };
  }
}
