package io.chaintally.points.programme;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The rules by which points are earned.
 *
 * @param every the seconds between two batches
 * @param decimals those that points are rounded down to
 * @param keep how many published batches stay readable
 * @param boostCap the most that boosts may multiply points by
 * @param referralRates the shares for the first level and the second, or none
 * @param exclusions from when each address earns nothing, the assets' contracts included
 * @param links by the address that earns for another
 */
public record Programme(
    String name,
    Span span,
    long every,
    int decimals,
    int keep,
    Leaf leaf,
    List<Asset> assets,
    List<Boost> boosts,
    BigDecimal boostCap,
    List<BigDecimal> referralRates,
    Map<String, Long> exclusions,
    Map<String, Linked> links,
    List<Correction> corrections,
    Addresses addresses) {

  /** The Solidity type of an account in the Merkle tree. */
  public enum Leaf {
    ADDRESS,
    STRING;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * More points for those who hold a token.
   *
   * @param perItem whether each item counts, or only the first
   */
  public record Boost(
      String name, TokenRef token, BigDecimal multiplier, boolean perItem, Span span) {}

  /** From this time on, an address earns for the account. */
  public record Linked(String account, long since) {}

  /** Points that are given or taken by hand. They count once the time has come. */
  public record Correction(String address, BigDecimal points, String reason, long time) {}

  /** The end of the newest batch that is due at a time. The start, if none is. */
  public long lastBoundary(long now) {
    return now >= span.to()
        ? span.to()
        : span.from() + Math.max(0, now - span.from()) / every * every;
  }

  public Boost boost(String boostName) {
    return boosts.stream().filter(each -> each.name().equals(boostName)).findFirst().orElseThrow();
  }

  /** Those whose blocks its points rest on. */
  public Set<String> networks() {
    return Stream.concat(
            assets.stream().filter(Asset::needsBlocks).map(asset -> requireNonNull(asset.token())),
            boosts.stream().map(Boost::token))
        .map(TokenRef::network)
        .collect(Collectors.toSet());
  }

  public String accountOf(String address, long time) {
    Linked link = links.get(address);
    return link != null && link.since() <= time ? link.account() : address;
  }

  /** Those whose points an edit of the lists may have taken away. */
  public SortedSet<String> listedAddresses() {
    SortedSet<String> listed = new TreeSet<>(exclusions.keySet());
    listed.addAll(links.keySet());
    corrections.forEach(each -> listed.add(accountOf(each.address(), each.time())));
    return listed;
  }
}
