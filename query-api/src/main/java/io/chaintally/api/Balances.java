package io.chaintally.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.collect.Lists;
import io.chaintally.chains.ChainFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one address holds. */
public final class Balances {
  /**
   * What it holds of one token.
   *
   * @param reason why the balance is null
   */
  public record Balance(
      String token,
      @Nullable String balance,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String pendingRewards,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String locked,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String unlocked,
      @Nullable String symbol,
      @Nullable Long decimals,
      String coverage,
      @Nullable String reason) {}

  private Balances() {}

  public static Envelope list(Reading reading, Parameters request) {
    String address = request.address();
    String only = request.token();
    long height = reading.heightOf(request.at());
    TokenInfo always =
        Tokens.at(
            reading,
            requireNonNullElse(only, reading.network().format().coin()),
            reading.indexedHeight());
    boolean untouchedIsZero =
        always.knowsEveryHolder()
            && reading.network().format().whyUntracked(always.id(), address) == null;
    Window<Holdings.Held> page =
        Holdings.read(
            reading, request, height, new Holdings.Held(always.id(), untouchedIsZero ? "0" : null));
    Map<String, TokenInfo> tokens =
        Tokens.find(reading, Lists.transform(page.items(), Holdings.Held::token));
    Locked locked = Locked.of(reading, height, tokens.keySet(), List.of(address));
    List<Balance> balances =
        page.items().stream()
            .map(held -> describe(reading, address, height, held, tokens, locked))
            .filter(balance -> only != null || !"0".equals(balance.balance()))
            .toList();
    return page.answer(reading, balances).with("height", height);
  }

  private static Balance describe(
      Reading reading,
      String address,
      long height,
      Holdings.Held held,
      Map<String, TokenInfo> tokens,
      Locked locked) {
    TokenInfo token = requireNonNull(tokens.get(held.token()));
    String amount = held.amount();
    String untracked = reading.network().format().whyUntracked(token.id(), address);
    String reason = untracked != null ? untracked : token.coverageReason();
    Network.Node node = reading.network().node();
    // A token scope has only some blocks, and the coin's balance differs between them.
    if (!token.hasBalances() && node != null && reading.network().scope().isFull()) {
      String hash = Blocks.at(reading, height).hash();
      try {
        amount = node.balance(address, hash).toString();
      } catch (RuntimeException e) {
        reason += " The node was asked, and gave no balance for this block.";
      }
    }
    boolean earns = reading.network().hasStake() && token.id().equals(ChainFormat.NATIVE);
    return new Balance(
        token.id(),
        amount,
        earns && amount != null
            ? Participation.pendingRewards(reading, address, height, amount)
            : null,
        locked.locked(token.id(), address),
        locked.unlocked(token.id(), address, amount),
        token.symbol(),
        token.decimals(),
        token.coverage(),
        amount == null ? reason : null);
  }
}
