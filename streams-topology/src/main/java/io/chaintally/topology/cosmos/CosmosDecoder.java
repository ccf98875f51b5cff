package io.chaintally.topology.cosmos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.avro.CosmosBlock;
import io.chaintally.avro.CosmosLog;
import io.chaintally.avro.CosmosToken;
import io.chaintally.avro.CosmosTransaction;
import io.chaintally.avro.CosmosTransfer;
import io.chaintally.avro.Coverage;
import io.chaintally.avro.Frame;
import io.chaintally.avro.FrameHeader;
import io.chaintally.avro.Log;
import io.chaintally.avro.Token;
import io.chaintally.avro.Transaction;
import io.chaintally.chains.ChainFormat;
import io.chaintally.schemas.Amounts;
import io.chaintally.topology.BlockDecoder;
import io.chaintally.topology.DecodedBlock;
import io.chaintally.topology.TokenActivity;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a Cosmos block, whose events ingest has already added up by token and address. */
public final class CosmosDecoder implements BlockDecoder {
  private static final String SHOWS_FAILED_FEES = "f";
  private static final String NAMED = "n";
  private static final byte[] YES = {1};
  private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

  private final Memory memory;

  public CosmosDecoder(Memory memory) {
    this.memory = memory;
  }

  @Override
  public void decode(Frame frame, DecodedBlock into) {
    CosmosBlock block = requireNonNull(frame.getCosmos());
    FrameHeader header = frame.getHeader();
    into.block().setProducer(block.getProposer());
    if (block.getCoin().isEmpty() && header.getHeight() == header.getStartHeight()) {
      into.token(ChainFormat.NATIVE, CosmosDecoder::missingCoin);
    }
    Map<String, TokenActivity> tokens = new HashMap<>();
    for (CosmosToken token : block.getTokens()) {
      TokenActivity activity = into.token(token.getId(), () -> describe(token, block.getCoin()));
      token
          .getDeltas()
          .forEach(delta -> activity.add(delta.getAddress(), Amounts.signed(delta.getAmount())));
      tokens.put(token.getId(), activity);
    }
    doubtFees(block, tokens);

    addPhase("BeginBlock", block.getBeginLogs(), into);
    for (CosmosTransaction transaction : block.getTransactions()) {
      into.add(describe(transaction));
      for (CosmosTransfer each : transaction.getTransfers()) {
        into.transfer(
            requireNonNull(tokens.get(each.getToken())),
            transaction.getHash(),
            each.getFrom(),
            each.getTo(),
            Amounts.signed(each.getAmount()));
      }
    }
    addPhase("EndBlock", block.getEndLogs(), into);
    into.block().setTransactions(block.getTransactions().size());
  }

  /** Once a chain has shown a failed transaction's fee, one without events has paid none. */
  private void doubtFees(CosmosBlock block, Map<String, TokenActivity> tokens) {
    if (block.getShowsFailedFees()) {
      remember(SHOWS_FAILED_FEES);
    }
    for (String denom : block.getUnsettledFees()) {
      if (memory.get(SHOWS_FAILED_FEES) == null) {
        requireNonNull(tokens.get(denom))
            .doubt(
                "A failed transaction may have paid a fee that neither an event nor the node's state shows");
      }
    }
  }

  private Token describe(CosmosToken source, String coin) {
    String id = source.getId();
    Token token = new Token();
    token.setId(id);
    token.setStandard(
        source.getIsContract() ? "cw20" : id.equals(coin) ? ChainFormat.NATIVE : "bank");
    token.setContract(source.getIsContract() ? id : null);
    token.setName(source.getName());
    token.setSymbol(source.getSymbol());
    token.setDecimals(source.getDecimals());
    // A later null leaves a name as it is, so the denom stands in for it only at first.
    if (!source.getIsContract() && remember(NAMED + id) && source.getName() == null) {
      token.setName(id);
    }
    token.setHasBalances(true);
    token.setHasTransfers(true);
    token.setCoverage(source.getGap() == null ? Coverage.complete : Coverage.partial);
    token.setCoverageReason(source.getGap());
    return token;
  }

  /** Returns whether it is new. */
  @CanIgnoreReturnValue
  private boolean remember(String key) {
    boolean isNew = memory.get(key) == null;
    if (isNew) {
      memory.put(key, YES);
    }
    return isNew;
  }

  private static Token missingCoin() {
    Token token = new Token();
    token.setId(ChainFormat.NATIVE);
    token.setStandard(ChainFormat.NATIVE);
    token.setCoverage(Coverage.partial);
    token.setCoverageReason(
        "The node named no staking denom, and --native-denom was not given. Ask for a denom by its name.");
    return token;
  }

  private static Transaction describe(CosmosTransaction source) {
    Transaction transaction = new Transaction();
    transaction.setHash(source.getHash());
    transaction.setType(source.getType());
    transaction.setSuccess(source.getSuccess());
    transaction.setFrom(source.getSender());
    transaction.setTo(source.getReceiver());
    transaction.setCreatedContract(source.getCreatedContract());
    transaction.setNonce(bytes(source.getSequence()));
    transaction.setValue(source.getValue());
    transaction.setFee(source.getFee());
    transaction.setGasLimit(bytes(source.getGasWanted()));
    transaction.setGasUsed(source.getGasUsed());
    transaction.setInput(source.getMemo());
    transaction.setLogs(logs(source.getLogs()));
    return transaction;
  }

  /** A log belongs to a transaction, so one stands in for the part of the block that wrote it. */
  private static void addPhase(String phase, List<CosmosLog> logs, DecodedBlock into) {
    if (!logs.isEmpty()) {
      byte[] hash = Hashing.sha256().hashString(into.block().getHash() + phase, UTF_8).asBytes();
      Transaction transaction = new Transaction();
      transaction.setHash(BaseEncoding.base16().encode(hash));
      transaction.setType(phase);
      transaction.setSuccess(true);
      transaction.setInput(NOTHING);
      transaction.setLogs(logs(logs));
      into.add(transaction);
    }
  }

  private static List<Log> logs(List<CosmosLog> logs) {
    return logs.stream()
        .map(
            log ->
                new Log(
                    null,
                    log.getContract(),
                    NOTHING,
                    ByteBuffer.wrap(log.getAttributes().getBytes(UTF_8))))
        .toList();
  }

  private static @Nullable ByteBuffer bytes(@Nullable Long number) {
    return number == null ? null : Amounts.toBytes(BigInteger.valueOf(number));
  }
}
