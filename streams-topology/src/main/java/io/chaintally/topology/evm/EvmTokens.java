package io.chaintally.topology.evm;

import static io.chaintally.chains.evm.EvmFormat.ZERO_ADDRESS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.chaintally.avro.Coverage;
import io.chaintally.avro.EvmBlock;
import io.chaintally.avro.EvmContract;
import io.chaintally.avro.Token;
import io.chaintally.avro.Transfer;
import io.chaintally.chains.evm.Hex;
import io.chaintally.chains.evm.TokenMove;
import io.chaintally.topology.BlockDecoder;
import io.chaintally.topology.DecodedBlock;
import io.chaintally.topology.TokenActivity;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns one block's token moves into transfers and updates, and names the token of each. */
final class EvmTokens {
  private static final String ERC20 = "erc20";
  private static final String ERC721 = "erc721";
  private static final String ERC1155 = "erc1155";
  private static final String CRYPTOKITTIES = "0x06012c8cf97bead5deae237070f9587f8e7a266d";

  // Keys in the decoder's memory, each followed by a contract's address.
  private static final String CREATED = "c";
  private static final String FIRST_STANDARD = "s";
  private static final String WRAPS_COIN = "w";

  private final BlockDecoder.Memory memory;
  private final DecodedBlock block;
  private final long chainId;
  private final Map<String, EvmContract> contracts = new HashMap<>();
  private final Map<String, String> pinned = new HashMap<>();

  EvmTokens(EvmBlock evm, BlockDecoder.Memory memory, DecodedBlock block) {
    this.memory = memory;
    this.block = block;
    chainId = evm.getChainId();
    evm.getContracts().forEach(contract -> contracts.put(Hex.of(contract.getAddress()), contract));
  }

  /** Proves a token new even where the node has no state from before the start. */
  void rememberCreation(String contract) {
    memory.put(CREATED + contract, new byte[0]);
  }

  void apply(TokenMove move, String txHash) {
    EvmContract contract = requireNonNull(contracts.get(move.contract()));
    String standard = standardOf(move, contract);
    if (standard == null) {
      return;
    }
    boolean isItem = standard.equals(ERC721);
    BigInteger amount = isItem ? BigInteger.ONE : move.amount();
    String id = tokenId(move, standard);
    TokenActivity token = block.token(id, () -> describe(id, standard, move.contract(), contract));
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
  }

  /** Null if the log moves no token after all. */
  private @Nullable String standardOf(TokenMove move, EvmContract contract) {
    return switch (move.shape()) {
      case ERC20 -> ERC20;
      case ERC721 -> ERC721;
      case ERC1155_SINGLE, ERC1155_BATCH -> ERC1155;
      case DEPOSIT, WITHDRAWAL -> {
        String wraps = pin(WRAPS_COIN + move.contract(), Boolean.toString(contract.getWrapsCoin()));
        yield Boolean.parseBoolean(wraps) ? ERC20 : null;
      }
      case UNINDEXED -> unindexedStandard(move.contract(), contract.getDecimals());
      case MALFORMED, OTHER -> null;
    };
  }

  /** Such a log's last word is an amount only if the token has fractions. */
  private @Nullable String unindexedStandard(String contract, @Nullable Integer decimals) {
    if (chainId == 1 && contract.equals(CRYPTOKITTIES)) {
      return ERC721;
    }
    if (decimals != null && decimals > 0) {
      return ERC20;
    }
    block.block().setMalformedLogs(block.block().getMalformedLogs() + 1);
    return null;
  }

  /** The bare address goes to the first of ERC-20 and ERC-721 that a contract emits. */
  private String tokenId(TokenMove move, String standard) {
    if (standard.equals(ERC1155)) {
      return move.contract() + ":" + move.id();
    }
    return pin(FIRST_STANDARD + move.contract(), standard).equals(standard)
        ? move.contract()
        : move.contract() + ":" + standard;
  }

  private Token describe(String id, String standard, String address, EvmContract contract) {
    Token token = new Token();
    token.setId(id);
    token.setStandard(standard);
    token.setContract(address);
    token.setName(contract.getName());
    token.setSymbol(contract.getSymbol());
    token.setDecimals(standard.equals(ERC721) ? null : contract.getDecimals());
    token.setHasBalances(true);
    token.setHasTransfers(true);
    Boolean created = contract.getCreatedSinceStart();
    if (created != null ? created : memory.get(CREATED + address) != null) {
      token.setCoverage(Coverage.complete);
    } else {
      token.setCoverage(Coverage.partial);
      token.setCoverageReason(
          created == null
              ? "The node cannot show that its contract was created after the start height."
              : "Its contract is older than the start height, or was deployed in genesis.");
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
