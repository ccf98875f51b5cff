package io.chaintally.app.cli;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.chaintally.app.NetworkPlan;
import io.chaintally.chains.bitcoin.KnownCoin;
import io.chaintally.ingest.NodeProbe;
import io.chaintally.ingest.bitcoin.BitcoinProbe;
import io.chaintally.ingest.bitcoin.BitcoinSettings;
import io.chaintally.ingest.rpc.Provider;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What only a network of the Bitcoin family takes. All are fixed at its first block. */
final class BitcoinOptions implements FamilyOptions {
  @Option(
      names = "--coin",
      paramLabel = "NAME",
      description =
          "Bitcoin family: such as bitcoin, litecoin or bitcoin-cash. Default: as the node shows.")
  private @Nullable String coin;

  @Option(
      names = "--coin-name",
      paramLabel = "TEXT",
      description = "Bitcoin family: the name of another coin.")
  private @Nullable String name;

  @Option(names = "--coin-symbol", paramLabel = "TEXT", description = "Bitcoin family: its symbol.")
  private @Nullable String symbol;

  @Option(
      names = "--p2pkh-version",
      paramLabel = "N",
      description = "Bitcoin family: the first byte of its addresses for keys.")
  private @Nullable Integer p2pkh;

  @Option(
      names = "--p2sh-version",
      paramLabel = "N",
      description = "Bitcoin family: the same for scripts.")
  private @Nullable Integer p2sh;

  @Option(
      names = "--bech32-prefix",
      paramLabel = "TEXT",
      description = "Bitcoin family: that of its SegWit addresses, if it has them.")
  private @Nullable String bech32;

  @Option(
      names = "--cashaddr-prefix",
      paramLabel = "TEXT",
      description = "Bitcoin family: that of its CashAddr addresses, if it has them.")
  private @Nullable String cashAddr;

  @Override
  public Set<Shared> takes() {
    return Set.of(Shared.REORG_DEPTH);
  }

  @Override
  public void checkUsage() {
    Usage.check(
        coin == null || KnownCoin.named(coin).isPresent(),
        "--coin takes one of " + List.of(KnownCoin.values()));
    Usage.check(
        Stream.of(p2pkh, p2sh)
            .allMatch(version -> version == null || (version >= 0 && version <= 255)),
        "--p2pkh-version and --p2sh-version take 0 to 255");
    Usage.check(
        Stream.of(bech32, cashAddr)
            .allMatch(prefix -> prefix == null || prefix.matches("[a-z][a-z0-9]{0,17}")),
        "--bech32-prefix and --cashaddr-prefix take up to 18 lower-case letters and digits, such as bc or bitcoincash");
    Usage.check(
        Stream.of(name, symbol)
            .allMatch(text -> text == null || text.matches("\\S[^\\p{Cc}]{0,39}")),
        "--coin-name and --coin-symbol take 1 to 40 characters");
  }

  @Override
  public List<String> given() {
    return FamilyOptions.given(
        ImmutableMap.of(
            "--coin", coin != null, "the options that describe a coin", !parameters().isEmpty()));
  }

  @Override
  public NetworkPlan plan(Request request) {
    BitcoinSettings settings =
        new BitcoinSettings(
            request.providers(),
            request.rpcRate(),
            coin == null ? null : KnownCoin.named(coin).orElseThrow(),
            parameters(),
            requireNonNullElse(request.reorgDepth(), BitcoinSettings.DEFAULT_REORG_DEPTH));
    return NetworkPlan.bitcoin(
        request.name(),
        settings,
        request.stored(),
        request.range(),
        request.shards(),
        request.retention());
  }

  @Override
  public NodeProbe probe(Provider provider, Request request) {
    return new BitcoinProbe(provider);
  }

  private Map<String, String> parameters() {
    Map<String, @Nullable Object> all = new HashMap<>();
    all.put("coinName", name);
    all.put("coinSymbol", symbol);
    all.put("p2pkh", p2pkh);
    all.put("p2sh", p2sh);
    all.put("bech32", bech32);
    all.put("cashAddr", cashAddr);
    return Map.copyOf(
        Maps.transformValues(Maps.filterValues(all, Objects::nonNull), String::valueOf));
  }
}
