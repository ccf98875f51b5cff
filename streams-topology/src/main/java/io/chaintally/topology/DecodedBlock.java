package io.chaintally.topology;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.chaintally.avro.Audit;
import io.chaintally.avro.Block;
import io.chaintally.avro.Frame;
import io.chaintally.avro.FrameHeader;
import io.chaintally.avro.LockedBalance;
import io.chaintally.avro.RewardsBase;
import io.chaintally.avro.StakeChange;
import io.chaintally.avro.StakeSnapshot;
import io.chaintally.avro.Token;
import io.chaintally.avro.Transaction;
import io.chaintally.avro.Transfer;
import io.chaintally.schemas.Amounts;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The facts of one block and its balance updates, in terms that every chain family shares. */
public final class DecodedBlock {
  /** The output that an input spends. */
  public record Spent(String txHash, int index, @Nullable String owner, BigInteger amount) {}

  private final Block block = new Block();
  private final List<Transaction> transactions = new ArrayList<>();
  private final List<Transfer> transfers = new ArrayList<>();
  private final Map<String, TokenActivity> tokens = new LinkedHashMap<>();
  private final List<StakeChange> stakeChanges = new ArrayList<>();
  private final List<StakeSnapshot> stakeSnapshots = new ArrayList<>();
  private final List<RewardsBase> rewardsBases = new ArrayList<>();
  private final List<LockedBalance> lockedBalances = new ArrayList<>();
  private final Set<String> addresses = new HashSet<>();

  DecodedBlock(Frame frame) {
    FrameHeader header = frame.getHeader();
    block.setEpoch(header.getEpoch());
    block.setSequence(header.getSequence());
    block.setHeight(header.getHeight());
    block.setHash(header.getHash());
    block.setParentHash(frame.getParentHash());
    block.setTransactions(0);
    block.setTime(requireNonNull(frame.getTime()));
  }

  /** For the decoder to add what its family knows of a block. */
  public Block block() {
    return block;
  }

  public void add(Transaction transaction) {
    transactions.add(transaction);
    block.setTransactions(transactions.size());
    see(transaction.getFrom());
    see(transaction.getTo());
    see(transaction.getCreatedContract());
  }

  /** Stake is never retracted, so it is only for chains whose blocks are final at once. */
  public void add(StakeChange change) {
    stakeChanges.add(change);
  }

  public void add(StakeSnapshot snapshot) {
    stakeSnapshots.add(snapshot);
  }

  public void add(RewardsBase base) {
    rewardsBases.add(base);
  }

  void add(LockedBalance locked) {
    lockedBalances.add(locked);
  }

  /** The description is asked for once a block. */
  public TokenActivity token(String id, Supplier<Token> description) {
    return tokens.computeIfAbsent(id, key -> new TokenActivity(description.get()));
  }

  /** Lists a transfer, and returns it for details to be added. It moves no balance by itself. */
  public Transfer transfer(
      TokenActivity token,
      String txHash,
      @Nullable String from,
      @Nullable String to,
      BigInteger amount) {
    token.countTransfer(amount);
    return list(token, txHash, from, to, amount);
  }

  /** Lists an input, which adds nothing to the volume. It moves no balance by itself. */
  public void input(TokenActivity token, String txHash, int index, Spent spent) {
    token.countTransfer(BigInteger.ZERO);
    Transfer transfer = list(token, txHash, spent.owner(), null, spent.amount());
    transfer.setInputIndex(index);
    transfer.setSpentTxHash(spent.txHash());
    transfer.setOutputIndex(spent.index());
  }

  /** Lists an output. It moves no balance by itself. */
  public void output(
      TokenActivity token, String txHash, int index, @Nullable String owner, BigInteger amount) {
    token.countTransfer(amount);
    list(token, txHash, null, owner, amount).setOutputIndex(index);
  }

  /** Makes the transfer that was just listed take back an earlier one, which adds no volume. */
  public void reverseLastTransfer(TokenActivity token) {
    Transfer transfer = transfers.get(transfers.size() - 1);
    if (transfer.getInputIndex() == null) {
      token.addVolume(new BigInteger(transfer.getAmount()).negate());
    }
    String from = transfer.getFrom();
    transfer.setFrom(transfer.getTo());
    transfer.setTo(from);
    transfer.setReversal(true);
  }

  private Transfer list(
      TokenActivity token,
      String txHash,
      @Nullable String from,
      @Nullable String to,
      BigInteger amount) {
    Transfer transfer = new Transfer();
    transfer.setEpoch(block.getEpoch());
    transfer.setSequence(block.getSequence());
    transfer.setHeight(block.getHeight());
    transfer.setTime(block.getTime());
    transfer.setPosition(transfers.size());
    transfer.setTxHash(txHash);
    transfer.setToken(token.id());
    transfer.setFrom(from);
    transfer.setTo(to);
    transfer.setAmount(requireNonNull(Amounts.toText(amount)));
    transfers.add(transfer);
    return transfer;
  }

  void apply(Audit audit) {
    TokenActivity.addAll(audit, id -> requireNonNull(tokens.get(id)));
  }

  List<Transaction> transactions() {
    return transactions;
  }

  List<LockedBalance> lockedBalances() {
    return lockedBalances;
  }

  List<StakeChange> stakeChanges() {
    return stakeChanges;
  }

  List<StakeSnapshot> stakeSnapshots() {
    return stakeSnapshots;
  }

  List<RewardsBase> rewardsBases() {
    return rewardsBases;
  }

  List<Transfer> transfers() {
    return transfers;
  }

  Collection<TokenActivity> tokens() {
    return tokens.values();
  }

  /** The parties to its transactions and the addresses whose balances it updates, some twice. */
  Iterable<String> addresses() {
    return Iterables.concat(
        addresses,
        Iterables.concat(
            Iterables.transform(tokens.values(), TokenActivity::addressesThatMayBeNew)));
  }

  private void see(@Nullable String address) {
    if (address != null) {
      addresses.add(address);
    }
  }
}
