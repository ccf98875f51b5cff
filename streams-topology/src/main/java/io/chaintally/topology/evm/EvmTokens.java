package io.chaintally.topology.evm;

import static io.chaintally.chains.evm.EvmFormat.ZERO_ADDRESS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.chaintally.avro.Coverage;
import io.chaintally.avro.EvmBlock;
import io.chaintally.avro.EvmContract;
import io.chaintally.avro.EvmLog;
import io.chaintally.avro.Token;
import io.chaintally.avro.Transfer;
import io.chaintally.chains.evm.EvmAsset;
import io.chaintally.chains.evm.EvmAsset.Standard;
import io.chaintally.chains.evm.Hex;
import io.chaintally.chains.evm.LogShape;
import io.chaintally.chains.evm.TokenMove;
import io.chaintally.chains.evm.TokenMoves;
import io.chaintally.topology.BlockDecoder;
import io.chaintally.topology.DecodedBlock;
import io.chaintally.topology.TokenActivity;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns one block's token moves into transfers and updates, and names the token of each. */
final class EvmTokens {
  private static final String UNMOVED_HOLDERS =
      " Holders who have not moved it since the start are not known.";
  private static final String STATE_MISSING =
      " The node had no state old enough for opening balances, so a holder's balance is known only"
          + " from the block at which it could be read.";

  // Keys in the decoder's memory, each followed by a contract's address.
  private static final String CREATED = "c";
  private static final String FIRST_STANDARD = "s";
  private static final String WRAPS_COIN = "w";

  private final BlockDecoder.Memory memory;
  private final DecodedBlock block;
  private final EvmBlock evm;
  private final EvmReadings readings;
  private final Map<String, EvmContract> contracts = new HashMap<>();
  private final Map<String, String> pinned = new HashMap<>();

  EvmTokens(EvmBlock evm, EvmReadings readings, BlockDecoder.Memory memory, DecodedBlock block) {
    this.memory = memory;
    this.block = block;
    this.evm = evm;
    this.readings = readings;
    evm.getContracts().forEach(contract -> contracts.put(Hex.of(contract.getAddress()), contract));
  }

  /** Proves a token new even where the node has no state from before the start. */
  void rememberCreation(String contract) {
    memory.put(CREATED + contract, new byte[0]);
  }

  void apply(List<EvmLog> logs, String txHash) {
    TokenMoves moves = TokenMoves.of(logs);
    block.block().setMalformedLogs(block.block().getMalformedLogs() + moves.malformed());
    moves.moves().forEach(move -> apply(move, txHash));
  }

  private void apply(TokenMove move, String txHash) {
    EvmContract contract = requireNonNull(contracts.get(move.contract()));
    if (EvmAsset.isLeftOut(move, contract)) {
      return;
    }
    EvmAsset asset =
        EvmAsset.movedBy(
            move,
            evm.getChainId(),
            move.shape().isWrap() && wrapsCoin(move.contract(), contract),
            contract.getDecimals());
    if (asset == null) {
      if (move.shape() == LogShape.UNINDEXED) {
        block.block().setMalformedLogs(block.block().getMalformedLogs() + 1);
      }
      return;
    }
    boolean isItem = asset.standard() == Standard.ERC721;
    BigInteger amount = isItem ? BigInteger.ONE : move.amount();
    String id = tokenId(asset);
    TokenActivity token = block.token(id, () -> describe(id, asset, contract));
    Transfer transfer = block.transfer(token, txHash, move.from(), move.to(), amount);
    transfer.setLogIndex(move.log().getLogIndex());
    if (isItem) {
      transfer.setItemId(requireNonNullElse(move.id(), move.amount()).toString());
    }
    if (!move.from().equals(ZERO_ADDRESS)) {
      token.add(move.from(), amount.negate());
    }
    if (!move.to().equals(ZERO_ADDRESS)) {
      token.add(move.to(), amount);
    }
    if (EvmAsset.isReadable(id, contract.getDecimals())) {
      readings.apply(asset, move.from(), token);
      readings.apply(asset, move.to(), token);
    }
  }

  private boolean wrapsCoin(String address, EvmContract contract) {
    return Boolean.parseBoolean(
        pin(WRAPS_COIN + address, Boolean.toString(contract.getWrapsCoin())));
  }

  /** The bare address goes to the first of ERC-20 and ERC-721 that a contract emits. */
  private String tokenId(EvmAsset asset) {
    String standard = asset.standard().label();
    return asset.item() == null && pin(FIRST_STANDARD + asset.contract(), standard).equals(standard)
        ? asset.contract()
        : asset.fullId();
  }

  private Token describe(String id, EvmAsset asset, EvmContract contract) {
    Token token = new Token();
    token.setId(id);
    token.setStandard(asset.standard().label());
    token.setContract(asset.contract());
    token.setName(contract.getName());
    token.setSymbol(contract.getSymbol());
    token.setDecimals(asset.standard() == Standard.ERC721 ? null : contract.getDecimals());
    token.setHasBalances(true);
    token.setHasTransfers(true);
    Boolean created = contract.getCreatedSinceStart();
    if (created != null ? created : memory.get(CREATED + asset.contract()) != null) {
      token.setCoverage(Coverage.complete);
    } else {
      token.setCoverage(Coverage.partial);
      String age =
          created == null
              ? "The node cannot show that its contract was created after the start height."
              : "Its contract is older than the start height, or was deployed in genesis.";
      token.setCoverageReason(age + (evm.getStateMissing() ? STATE_MISSING : UNMOVED_HOLDERS));
    }
    return token;
  }

  /** The first value ever offered for this key. */
  private String pin(String key, String offered) {
    return pinned.computeIfAbsent(
        key,
        absent -> {
          byte[] stored = memory.get(key);
          if (stored != null) {
            return new String(stored, UTF_8);
          }
          memory.put(key, offered.getBytes(UTF_8));
          return offered;
        });
  }
}
