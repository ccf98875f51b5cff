package io.chaintally.topology.algorand;

import static java.util.Objects.requireNonNull;

import io.chaintally.avro.AlgorandAccount;
import io.chaintally.avro.AlgorandAsset;
import io.chaintally.avro.AlgorandHolding;
import io.chaintally.avro.AlgorandRound;
import io.chaintally.avro.Coverage;
import io.chaintally.avro.Token;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.Labels;
import io.chaintally.chains.algorand.AlgorandFormat;
import io.chaintally.schemas.Amounts;
import io.chaintally.schemas.Buffers;
import io.chaintally.topology.DecodedBlock;
import io.chaintally.topology.TokenActivity;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * ALGO and the assets in one round. The shards keep a token's coverage and names from when they
 * were first given, so only a round whose delta shows an asset's parameters has to name it.
 */
final class AlgorandTokens {
  private static final String ASSET_STANDARD = "asa";
  private static final int ALGO_DECIMALS = 6;

  private final boolean fromGenesis;
  private final DecodedBlock block;

  AlgorandTokens(boolean fromGenesis, DecodedBlock block) {
    this.fromGenesis = fromGenesis;
    this.block = block;
  }

  /** Comes before any other use, because a block takes a token's first description. */
  void setBalances(AlgorandRound round) {
    for (AlgorandAsset asset : round.getAssets()) {
      String id = id(asset.getId());
      block.token(id, () -> describe(id, asset));
    }
    if (round.getSeed() != null) {
      setAlgos(round.getSeed());
    }
    setAlgos(round.getAccounts());
    for (AlgorandHolding holding : round.getHoldings()) {
      asset(holding.getAsset())
          .set(
              AlgorandFormat.address(holding.getAddress()),
              null,
              Amounts.unsigned(holding.getAmount()));
    }
  }

  TokenActivity algo() {
    return block.token(ChainFormat.NATIVE, this::describeAlgo);
  }

  TokenActivity asset(ByteBuffer number) {
    String id = id(number);
    return block.token(id, () -> unnamed(id, ASSET_STANDARD, fromGenesis));
  }

  private void setAlgos(List<AlgorandAccount> accounts) {
    TokenActivity algo = algo();
    for (AlgorandAccount account : accounts) {
      algo.set(
          AlgorandFormat.address(account.getAddress()),
          null,
          Amounts.unsigned(account.getMicroAlgos()));
    }
  }

  private Token describeAlgo() {
    Token token = unnamed(ChainFormat.NATIVE, ChainFormat.NATIVE, fromGenesis);
    token.setName("Algo");
    token.setSymbol("ALGO");
    token.setDecimals(ALGO_DECIMALS);
    return token;
  }

  private Token describe(String id, AlgorandAsset asset) {
    Token token = unnamed(id, ASSET_STANDARD, fromGenesis || asset.getCreated());
    token.setName(Labels.fromBytes(Buffers.toArray(asset.getName())));
    token.setSymbol(Labels.fromBytes(Buffers.toArray(asset.getUnit())));
    token.setDecimals(asset.getDecimals());
    return token;
  }

  private static Token unnamed(String id, String standard, boolean complete) {
    Token token = new Token();
    token.setId(id);
    token.setStandard(standard);
    token.setHasBalances(true);
    token.setHasTransfers(true);
    token.setCoverage(complete ? Coverage.complete : Coverage.partial);
    if (!complete) {
      token.setCoverageReason(
          "Balances that have not changed since the start round are not known. Indexing from"
              + " round 0 covers them.");
    }
    return token;
  }

  private static String id(ByteBuffer number) {
    return requireNonNull(Amounts.toText(Amounts.unsigned(number)));
  }
}
