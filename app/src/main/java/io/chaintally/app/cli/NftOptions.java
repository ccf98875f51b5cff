package io.chaintally.app.cli;

import io.chaintally.app.nft.NftJob;
import io.chaintally.ingest.evm.nft.Gateway;
import io.chaintally.ingest.evm.nft.NftSettings;
import io.chaintally.ingest.evm.nft.Wire;
import io.chaintally.ingest.rpc.RpcClient;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How an EVM network's NFT metadata is read. */
final class NftOptions {
  private static final int MAX_RATE = 1000;
  private static final int MAX_IMAGE_KILOBYTES = 8192;

  @Option(
      names = "--nft-metadata",
      paramLabel = "MODE",
      description =
          "EVM: none, inline (the default) to ask only the node, or all to fetch from other hosts, which see this server's address.")
  private String mode = "inline";

  @Option(
      names = "--nft-rate",
      paramLabel = "N",
      description =
          "EVM: items whose metadata is read in a second, at one call each (default: ${DEFAULT-VALUE}).")
  private int rate = 10;

  @Option(
      names = "--nft-host-rate",
      paramLabel = "N",
      description = "EVM: requests a second to one host or gateway (default: ${DEFAULT-VALUE}).")
  private int hostRate = 5;

  @Option(
      names = "--nft-image-kilobytes",
      paramLabel = "N",
      description =
          "EVM: the largest image that is stored, or 0 for none (default: ${DEFAULT-VALUE}).")
  private int imageKilobytes = NftSettings.IMAGE_KILOBYTES;

  @Option(
      names = "--ipfs-gateway",
      paramLabel = "URL",
      description = "EVM: for ipfs: URIs (default: https://ipfs.io). Repeats.")
  private List<String> ipfs = new ArrayList<>();

  @Option(
      names = "--arweave-gateway",
      paramLabel = "URL",
      description = "EVM: for ar: URIs (default: https://arweave.net). Repeats.")
  private List<String> arweave = new ArrayList<>();

  /** Null if no metadata is to be read. */
  @Nullable NftSettings settings() {
    Usage.check(mode.matches("(?i)none|inline|all"), "--nft-metadata takes none, inline or all");
    Usage.check(rate >= 1 && rate <= MAX_RATE, "--nft-rate takes 1 to " + MAX_RATE);
    Usage.check(hostRate >= 1 && hostRate <= MAX_RATE, "--nft-host-rate takes 1 to " + MAX_RATE);
    Usage.check(
        imageKilobytes >= 0 && imageKilobytes <= MAX_IMAGE_KILOBYTES,
        "--nft-image-kilobytes takes 0 to " + MAX_IMAGE_KILOBYTES);
    boolean outside = mode.equalsIgnoreCase("all");
    Usage.check(
        outside || (ipfs.isEmpty() && arweave.isEmpty()),
        "A gateway is asked only with --nft-metadata all");
    return mode.equalsIgnoreCase("none")
        ? null
        : new NftSettings(
            outside,
            gateways("--ipfs-gateway", ipfs, "https://ipfs.io", Gateway::ipfs),
            gateways("--arweave-gateway", arweave, "https://arweave.net", Gateway::arweave),
            rate,
            hostRate,
            imageKilobytes << 10,
            NftSettings.INTERVAL,
            NftSettings.FIRST_RETRY,
            NftSettings.TIMEOUT);
  }

  @Nullable NftJob job(RpcClient rpc) {
    NftSettings settings = settings();
    return settings == null ? null : new NftJob(rpc, settings, Wire.SYSTEM);
  }

  private static List<Gateway> gateways(
      String option, List<String> given, String usual, Function<String, Gateway> parser) {
    try {
      return (given.isEmpty() ? List.of(usual) : given).stream().map(parser).toList();
    } catch (IllegalArgumentException e) {
      throw new Usage(option + ": " + e.getMessage());
    }
  }
}
