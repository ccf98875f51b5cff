package io.chaintally.topology.bitcoin;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import io.chaintally.avro.BitcoinBlock;
import io.chaintally.avro.BitcoinInput;
import io.chaintally.avro.BitcoinOutput;
import io.chaintally.avro.BitcoinTransaction;
import io.chaintally.avro.Coverage;
import io.chaintally.avro.Frame;
import io.chaintally.avro.Token;
import io.chaintally.avro.Transaction;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.bitcoin.Coin;
import io.chaintally.schemas.Amounts;
import io.chaintally.schemas.Buffers;
import io.chaintally.topology.BlockDecoder;
import io.chaintally.topology.DecodedBlock;
import io.chaintally.topology.TokenActivity;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An output adds to its owner's balance, and the input that spends it takes that away again. */
public final class BitcoinDecoder implements BlockDecoder {
  /**
   * Bitcoin's blocks 91842 and 91880, whose coinbases repeat earlier ones (BIP 30). The store tells
   * that too, unless indexing started between the two copies.
   */
  private static final ImmutableSet<String> REPEATS =
      ImmutableSet.of(
          "00000000000a4d0a398161ffc163c503763b1f4360639393e0e4c8e300e0caec",
          "00000000000743f190a18c5577a3c2d2a1f610ae9601ac046a38084ccb7cd721");

  private final Memory memory;

  public BitcoinDecoder(Memory memory) {
    this.memory = memory;
  }

  @Override
  public void decode(Frame frame, DecodedBlock into) {
    BitcoinBlock block = requireNonNull(frame.getBitcoin());
    TokenActivity coin =
        into.token(ChainFormat.NATIVE, () -> describe(block, frame.getHeader().getStartHeight()));
    List<BitcoinTransaction> transactions = block.getTransactions();
    List<String> ids = transactions.stream().map(each -> hex(each.getId())).toList();
    Unspent unspent = new Unspent(memory);
    // All outputs first: Bitcoin Cash sorts a block's transactions by id.
    for (int i = 0; i < ids.size(); i++) {
      List<BitcoinOutput> outputs = transactions.get(i).getOutputs();
      for (int index = 0; index < outputs.size(); index++) {
        BitcoinOutput output = outputs.get(index);
        if (output.getOwner() != null) {
          // A repeated output takes the place of the first, so its owner has no more than before.
          boolean repeats =
              i == 0
                  && (unspent.displace(ids.get(0), index)
                      || REPEATS.contains(frame.getHeader().getHash()));
          coin.add(
              output.getOwner(), repeats ? BigInteger.ZERO : Amounts.unsigned(output.getAmount()));
          unspent.add(ids.get(i), index, output);
        }
      }
    }
    for (int i = 0; i < ids.size(); i++) {
      BitcoinTransaction source = transactions.get(i);
      BigInteger taken = spend(ids.get(i), source, unspent, coin, into);
      into.add(describe(ids.get(i), source, taken, listOutputs(ids.get(i), source, coin, into)));
    }
    unspent.save();
    into.block().setProducer(bestPaid(transactions.get(0)));
  }

  /** Returns the sum of the inputs, or null if one of them is not known. */
  private static @Nullable BigInteger spend(
      String id,
      BitcoinTransaction source,
      Unspent unspent,
      TokenActivity coin,
      DecodedBlock into) {
    BigInteger sum = BigInteger.ZERO;
    for (int index = 0; index < source.getInputs().size(); index++) {
      BitcoinInput input = source.getInputs().get(index);
      String from = hex(input.getTransaction());
      // Our own came from a block whose hash was checked, so it goes before the node's word.
      BitcoinOutput own = unspent.spend(from, input.getOutput());
      BitcoinOutput spent = own != null ? own : input.getSpent();
      if (spent == null || spent.getOwner() == null) {
        coin.missUpdate();
        sum = null;
        continue;
      }
      BigInteger amount = Amounts.unsigned(spent.getAmount());
      if (own != null) {
        coin.addAgain(spent.getOwner(), amount.negate());
      } else {
        coin.add(spent.getOwner(), amount.negate());
      }
      into.input(
          coin,
          id,
          index,
          new DecodedBlock.Spent(from, input.getOutput(), spent.getOwner(), amount));
      sum = sum == null ? null : sum.add(amount);
    }
    return sum;
  }

  /** Returns their sum. */
  private static BigInteger listOutputs(
      String id, BitcoinTransaction source, TokenActivity coin, DecodedBlock into) {
    BigInteger sum = BigInteger.ZERO;
    for (int index = 0; index < source.getOutputs().size(); index++) {
      BitcoinOutput output = source.getOutputs().get(index);
      BigInteger amount = Amounts.unsigned(output.getAmount());
      into.output(coin, id, index, output.getOwner(), amount);
      sum = sum.add(amount);
    }
    return sum;
  }

  private static Transaction describe(
      String id, BitcoinTransaction source, @Nullable BigInteger taken, BigInteger given) {
    boolean isCoinbase = source.getInputs().isEmpty();
    Transaction transaction = new Transaction();
    transaction.setHash(id);
    transaction.setType(isCoinbase ? "coinbase" : null);
    transaction.setSuccess(true);
    transaction.setValue(Amounts.toBytes(given));
    if (isCoinbase) {
      transaction.setFee(Amounts.toBytes(BigInteger.ZERO));
    } else if (taken != null && taken.compareTo(given) >= 0) {
      transaction.setFee(Amounts.toBytes(taken.subtract(given)));
    }
    transaction.setInputs(source.getInputs().size());
    transaction.setOutputs(source.getOutputs().size());
    transaction.setInput(ByteBuffer.allocate(0));
    transaction.setLogs(List.of());
    return transaction;
  }

  private static Token describe(BitcoinBlock block, long startHeight) {
    Token token = new Token();
    token.setId(ChainFormat.NATIVE);
    token.setStandard(ChainFormat.NATIVE);
    token.setName(block.getCoinName());
    token.setSymbol(block.getCoinSymbol());
    token.setDecimals(Coin.DECIMALS);
    token.setHasBalances(true);
    token.setHasTransfers(true);
    // Block 0 pays nobody.
    token.setCoverage(startHeight <= 1 ? Coverage.complete : Coverage.partial);
    if (startHeight > 1) {
      token.setCoverageReason(
          "Indexing started at height %d, and any address may own older outputs, so no balance is known."
              .formatted(startHeight));
    }
    return token;
  }

  private static @Nullable String bestPaid(BitcoinTransaction coinbase) {
    return coinbase.getOutputs().stream()
        .filter(output -> output.getOwner() != null)
        .max(Comparator.comparing(output -> Amounts.unsigned(output.getAmount())))
        .map(BitcoinOutput::getOwner)
        .orElse(null);
  }

  private static String hex(ByteBuffer id) {
    return HexFormat.of().formatHex(Buffers.toArray(id));
  }
}
