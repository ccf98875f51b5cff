package io.chaintally.points.batch;

import io.chaintally.points.Days;
import io.chaintally.points.programme.Asset;
import io.chaintally.points.programme.Programme;
import io.chaintally.points.programme.Span;
import io.chaintally.points.programme.Steps;
import io.chaintally.points.programme.TokenRef;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a programme's users are told of its rules. It has none of its lists, paths or URLs.
 *
 * @param end null if it has none
 * @param every the seconds between two batches
 * @param leaf the Solidity type of an account in the Merkle tree
 * @param referralRates for the first level and the second, or none
 */
public record Rulebook(
    String start,
    @Nullable String end,
    long every,
    int decimals,
    String leaf,
    List<AssetRule> assets,
    List<BoostRule> boosts,
    String boostCap,
    List<String> referralRates) {

  /**
   * One way to earn.
   *
   * @param contract where the token is staked or lent
   * @param underlying the token that a share earns on
   * @param price a number, or a series such as ETH/USD
   */
  public record AssetRule(
      String name,
      @Nullable String network,
      @Nullable String token,
      @Nullable String contract,
      @Nullable String underlying,
      String price,
      List<DatedMultiplier> multipliers) {}

  public record DatedMultiplier(String from, @Nullable String to, String multiplier) {}

  public record BoostRule(
      String name, String network, String token, boolean perItem, DatedMultiplier multiplier) {}

  static Rulebook of(Programme programme) {
    return new Rulebook(
        Span.text(programme.span().from()),
        end(programme.span().to()),
        programme.every(),
        programme.decimals(),
        programme.leaf().toString(),
        programme.assets().stream().map(Rulebook::rule).toList(),
        programme.boosts().stream().map(Rulebook::rule).toList(),
        Days.plain(programme.boostCap()),
        programme.referralRates().stream().map(Days::plain).toList());
  }

  private static AssetRule rule(Asset asset) {
    Steps steps = asset.multipliers();
    TokenRef token = asset.token();
    return new AssetRule(
        asset.name(),
        token == null ? null : token.network(),
        token == null ? null : token.id(),
        asset.contract(),
        asset.pool() == null ? null : asset.pool().underlying().id(),
        asset.price().toString(),
        IntStream.range(0, steps.size())
            .filter(step -> steps.value(step).signum() > 0)
            .mapToObj(
                step ->
                    dated(
                        new Span(steps.time(step), steps.nextChangeAfter(steps.time(step))),
                        steps.value(step)))
            .toList());
  }

  private static BoostRule rule(Programme.Boost boost) {
    return new BoostRule(
        boost.name(),
        boost.token().network(),
        boost.token().id(),
        boost.perItem(),
        dated(boost.span(), boost.multiplier()));
  }

  private static DatedMultiplier dated(Span span, BigDecimal multiplier) {
    return new DatedMultiplier(Span.text(span.from()), end(span.to()), Days.plain(multiplier));
  }

  private static @Nullable String end(long time) {
    return time == Span.NEVER ? null : Span.text(time);
  }
}
