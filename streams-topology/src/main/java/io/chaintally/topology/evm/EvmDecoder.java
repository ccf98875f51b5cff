package io.chaintally.topology.evm;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimaps;
import io.chaintally.avro.Block;
import io.chaintally.avro.Coverage;
import io.chaintally.avro.EvmBalance;
import io.chaintally.avro.EvmBlock;
import io.chaintally.avro.EvmLog;
import io.chaintally.avro.EvmNativeBalances;
import io.chaintally.avro.EvmPayment;
import io.chaintally.avro.EvmReceipt;
import io.chaintally.avro.EvmTokenLogs;
import io.chaintally.avro.EvmTransaction;
import io.chaintally.avro.EvmWithdrawal;
import io.chaintally.avro.Frame;
import io.chaintally.avro.InternalCall;
import io.chaintally.avro.Log;
import io.chaintally.avro.Token;
import io.chaintally.avro.Transaction;
import io.chaintally.avro.Transfer;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.evm.EvmAsset;
import io.chaintally.chains.evm.EvmNetwork;
import io.chaintally.chains.evm.Hex;
import io.chaintally.schemas.Amounts;
import io.chaintally.topology.BlockDecoder;
import io.chaintally.topology.DecodedBlock;
import io.chaintally.topology.TokenActivity;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads an EVM block: its transactions and logs, its token transfers and its native balances. */
public final class EvmDecoder implements BlockDecoder {
  private static final BigInteger GWEI = BigInteger.TEN.pow(9);
  private static final ByteBuffer NO_INPUT = ByteBuffer.allocate(0);

  private final Memory memory;

  public EvmDecoder(Memory memory) {
    this.memory = memory;
  }

  @Override
  public void decode(Frame frame, DecodedBlock into) {
    EvmBlock evm = requireNonNull(frame.getEvm());
    Block block = into.block();
    block.setProducer(Hex.ofNullable(evm.getMiner()));
    block.setGasUsed(Objects.toString(evm.getGasUsed(), null));
    block.setGasLimit(text(evm.getGasLimit()));
    block.setBaseFee(text(evm.getBaseFeePerGas()));
    EvmReadings readings = new EvmReadings(evm);
    EvmTokens tokens = new EvmTokens(evm, readings, memory, into);
    TokenActivity coin =
        into.token(ChainFormat.NATIVE, () -> describeCoin(EvmNetwork.of(evm.getChainId()), evm));
    ImmutableListMultimap<Integer, EvmPayment> payments =
        Multimaps.index(
            requireNonNullElse(evm.getPayments(), List.<EvmPayment>of()),
            EvmPayment::getTransaction);
    int place = 0;
    for (EvmTransaction source : evm.getTransactions()) {
      Transaction transaction = transaction(source);
      into.add(transaction);
      if (transaction.getCreatedContract() != null) {
        tokens.rememberCreation(transaction.getCreatedContract());
      }
      for (EvmPayment payment : payments.get(place)) {
        list(payment, coin, transaction.getHash(), into);
      }
      place++;
      tokens.apply(source.getReceipt().getLogs(), transaction.getHash());
    }
    if (evm.getTokenLogs() != null) {
      block.setTransactions(null);
      for (EvmTokenLogs transaction : evm.getTokenLogs()) {
        if (transaction.getCreatedContract() != null) {
          tokens.rememberCreation(Hex.of(transaction.getCreatedContract()));
        }
        tokens.apply(transaction.getLogs(), Hex.of(transaction.getTransactionHash()));
      }
    }
    applyNative(evm, readings, coin);
  }

  /** It moves no balance: the state diffs do. */
  private static void list(
      EvmPayment payment, TokenActivity coin, String txHash, DecodedBlock into) {
    Transfer transfer =
        into.transfer(
            coin,
            txHash,
            Hex.of(payment.getFrom()),
            Hex.of(payment.getTo()),
            Amounts.unsigned(payment.getValue()));
    if (payment.getCall() > 0) {
      transfer.setCall(
          new InternalCall(
              payment.getCall(), payment.getType(), payment.getGas(), payment.getGasUsed()));
    }
  }

  private static void applyNative(EvmBlock evm, EvmReadings readings, TokenActivity coin) {
    EvmNetwork network = EvmNetwork.of(evm.getChainId());
    EvmNativeBalances balances = evm.getNativeBalances();

    if (balances == null) {
      return;
    }
    balances.getTraced().forEach(balance -> set(coin, balance));
    if (network.withdrawalsPayCoin()) {
      for (EvmWithdrawal withdrawal : evm.getWithdrawals()) {
        String address = Hex.of(withdrawal.getAddress());
        coin.add(address, Amounts.unsigned(withdrawal.getAmount()).multiply(GWEI));
        readings.apply(EvmAsset.COIN, address, coin);
      }
    }
    balances.getReadings().forEach(balance -> set(coin, balance));
  }

  private static void set(TokenActivity coin, EvmBalance balance) {
    coin.set(
        Hex.of(balance.getAddress()),
        balance.getBefore() == null ? null : Amounts.unsigned(balance.getBefore()),
        Amounts.unsigned(balance.getAfter()));
  }

  private static Token describeCoin(EvmNetwork network, EvmBlock evm) {
    EvmNativeBalances balances = evm.getNativeBalances();
    Token token = new Token();
    token.setId(ChainFormat.NATIVE);
    token.setStandard(ChainFormat.NATIVE);
    token.setName(network.coinName());
    token.setSymbol(network.coinSymbol());
    token.setDecimals(18);
    token.setHasBalances(balances != null);
    token.setHasTransfers(evm.getPayments() != null);
    token.setCoverage(
        balances != null && balances.getFromGenesis() ? Coverage.complete : Coverage.partial);
    if (evm.getTokenLogs() != null) {
      token.setCoverageReason(
          "The network is indexed with --scope tokens, which keeps no native balances.");
    } else if (balances == null) {
      token.setCoverageReason(
          "The node gives no state diffs, and receipts alone do not explain native balances.");
    } else if (!balances.getFromGenesis()) {
      token.setCoverageReason(
          "Accounts that have not changed since the start height are not known. Indexing from"
              + " block 0 with --genesis covers them.");
    }
    return token;
  }

  private static Transaction transaction(EvmTransaction source) {
    EvmReceipt receipt = source.getReceipt();
    List<Log> logs = new ArrayList<>(receipt.getLogs().size());
    for (EvmLog log : receipt.getLogs()) {
      logs.add(
          new Log(log.getLogIndex(), Hex.of(log.getAddress()), log.getTopics(), log.getData()));
    }
    // A receipt names the address of a failed creation too.
    boolean created = source.getTo() == null && !Boolean.FALSE.equals(receipt.getSuccess());
    ByteBuffer price = receipt.getEffectiveGasPrice();
    return new Transaction(
        Hex.of(source.getHash()),
        source.getType() == null ? null : source.getType().toString(),
        Hex.ofNullable(source.getFrom()),
        Hex.ofNullable(source.getTo()),
        created ? Hex.ofNullable(receipt.getContractAddress()) : null,
        receipt.getSuccess(),
        source.getNonce(),
        source.getValue(),
        source.getGas(),
        receipt.getGasUsed(),
        price != null ? price : source.getGasPrice(),
        requireNonNullElse(source.getInput(), NO_INPUT),
        logs,
        null,
        null,
        null,
        null,
        null);
  }

  private static @Nullable String text(@Nullable ByteBuffer quantity) {
    return quantity == null ? null : Amounts.toText(Amounts.unsigned(quantity));
  }
}
