package io.chaintally.ingest.cosmos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import io.chaintally.avro.CosmosTransaction;
import io.chaintally.chains.Labels;
import io.chaintally.chains.cosmos.Addresses;
import io.chaintally.ingest.cosmos.AbciEvent.Kind;
import io.chaintally.schemas.Amounts;
import io.chaintally.schemas.Buffers;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Describes a transaction from its bytes and its events. */
final class Transactions {
  /**
   * The SDK's codes for a transaction that is undecodable, malformed, underpaid, too late or out of
   * sequence. These checks come before the fee is kept.
   */
  private static final Set<Long> REJECTIONS =
      Set.of(2L, 3L, 8L, 12L, 13L, 14L, 15L, 21L, 30L, 31L, 32L);

  private Transactions() {}

  static CosmosTransaction describe(
      RawTransaction raw, BlockResults.Outcome outcome, Movements.Listed listed, String coin) {
    CosmosTransaction transaction = new CosmosTransaction();
    transaction.setHash(raw.hash());
    transaction.setType(raw.types().isEmpty() ? null : nameOf(raw.types().get(0)));
    transaction.setSuccess(outcome.code == 0);
    transaction.setMemo(raw.memo());
    if (outcome.gasWanted >= 0 && outcome.gasUsed >= 0) {
      transaction.setGasWanted(outcome.gasWanted);
      transaction.setGasUsed(outcome.gasUsed);
    }
    transaction.setTransfers(listed.transfers());
    transaction.setLogs(listed.logs());
    addSender(transaction, outcome, listed);
    transaction.setFee(feeIn(coin, first(outcome, Kind.TX, "fee")));
    transaction.setReceiver(address(first(outcome, Kind.EXECUTE, AbciEvent.CONTRACT)));
    transaction.setCreatedContract(address(first(outcome, Kind.INSTANTIATE, AbciEvent.CONTRACT)));
    if (outcome.code == 0 && raw.types().equals(List.of("/cosmos.bank.v1beta1.MsgSend"))) {
      addPayment(transaction, raw, coin);
    }
    return transaction;
  }

  /** Before SDK 0.44.5, a failed transaction paid its fee and had no event. */
  static boolean mayHavePaidSilently(BlockResults.Outcome outcome) {
    return outcome.code != 0
        && outcome.events.isEmpty()
        && !(outcome.codespace.equals("sdk") && REJECTIONS.contains(outcome.code));
  }

  /** The fee's payer is named since SDK 0.45.7. */
  static boolean showsFailedFees(BlockResults.Outcome outcome) {
    return (outcome.code != 0 && !outcome.events.isEmpty())
        || !first(outcome, Kind.TX, "fee_payer").isEmpty();
  }

  /** The first signer, or on chains whose events name none, who pays first. */
  private static void addSender(
      CosmosTransaction transaction, BlockResults.Outcome outcome, Movements.Listed listed) {
    String signer = first(outcome, Kind.TX, "acc_seq");
    int slash = signer.indexOf('/');
    if (slash > 0) {
      Long sequence = Longs.tryParse(signer.substring(slash + 1));
      transaction.setSender(address(signer.substring(0, slash)));
      transaction.setSequence(sequence == null || sequence < 0 ? null : sequence);
    } else if (!listed.transfers().isEmpty()) {
      transaction.setSender(listed.transfers().get(0).getFrom());
    }
  }

  /** The bank's MsgSend has the receiver in field 2 and the coins in field 3. */
  private static void addPayment(CosmosTransaction transaction, RawTransaction raw, String denom) {
    Proto message = Proto.parse(Buffers.toArray(raw.firstMessage()));
    transaction.setReceiver(address(message.text(2)));
    for (Proto coin : message.messages(3)) {
      BigInteger amount = Coin.amount(coin.text(2));
      if (amount != null && coin.text(1).equals(denom)) {
        transaction.setValue(Amounts.toBytes(amount));
      }
    }
  }

  private static @Nullable ByteBuffer feeIn(String denom, String fee) {
    List<Coin> coins = Coin.parseAll(fee);
    return coins != null && coins.size() == 1 && coins.get(0).denom().equals(denom)
        ? Amounts.toBytes(coins.get(0).amount())
        : null;
  }

  private static @Nullable String nameOf(String typeUrl) {
    return Labels.fromBytes(typeUrl.substring(typeUrl.lastIndexOf('.') + 1).getBytes(UTF_8));
  }

  private static String first(BlockResults.Outcome outcome, Kind kind, String key) {
    for (AbciEvent event : outcome.events) {
      if (event.kind() == kind && !event.get(key).isEmpty()) {
        return event.get(key);
      }
    }
    return "";
  }

  private static @Nullable String address(String text) {
    return text.isEmpty() ? null : Addresses.canonical(text);
  }
}
