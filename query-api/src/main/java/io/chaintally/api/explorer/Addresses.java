package io.chaintally.api.explorer;

import static java.util.Objects.requireNonNull;

import io.chaintally.api.Blocks;
import io.chaintally.api.Envelope;
import io.chaintally.api.Network;
import io.chaintally.api.Parameters;
import io.chaintally.api.Reading;
import io.chaintally.api.Row;
import io.chaintally.api.TokenInfo;
import io.chaintally.api.Tokens;
import io.chaintally.schemas.Lookup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is known of one address. */
public final class Addresses {
  /**
   * An address can have hundreds of entries as a holder in one block, so only the ends are read.
   */
  private static final String ENTRIES =
      """
      SELECT minOrNull(height) AS first_height, maxOrNull(height) AS last_height,
          sumIf(count, key = {PARTY:UInt64}) AS transactions,
          countIf(key = {EMITTER:UInt64}) > 0 AS has_logs,
          countIf(key = {CREATED_CONTRACT:UInt64}) > 0 AS was_created
      FROM (SELECT DISTINCT key, height, count FROM %1$s IN ({PARTY:UInt64}, {EMITTER:UInt64}, {CREATED_CONTRACT:UInt64})
            UNION ALL (SELECT key, height, count FROM %1$s = {HOLDER:UInt64} AND tag != %2$d ORDER BY key, height LIMIT 1)
            UNION ALL (SELECT key, height, count FROM %1$s = {HOLDER:UInt64} AND tag != %2$d ORDER BY key DESC, height DESC LIMIT 1))
      """
          .formatted(
              "_lookups_at(position = {position:UInt64}) WHERE rest = {rest:Int32} AND key",
              Lookup.NAMED);

  /**
   * An address.
   *
   * @param firstHeight of its first transaction, transfer, log or change of balance since the start
   * @param delegate the contract whose code the account runs
   * @param reasons for each field that is not known, why
   */
  public record AddressInfo(
      String address,
      @Nullable Long firstHeight,
      @Nullable Long lastHeight,
      @Nullable Long transactions,
      @Nullable Boolean isContract,
      @Nullable String delegate,
      @Nullable String creator,
      @Nullable String creationTransaction,
      @Nullable TokenInfo token,
      boolean isCollection,
      Map<String, String> reasons) {}

  private Addresses() {}

  static Envelope get(Reading reading, Parameters request) {
    String address = request.address();
    reading.indexedHeight();
    boolean full = reading.network().scope().isFull();
    Map<String, String> reasons = new TreeMap<>();
    Map<String, Object> keys = new HashMap<>();
    Stream.of(Lookup.PARTY, Lookup.EMITTER, Lookup.CREATED_CONTRACT, Lookup.HOLDER)
        .forEach(kind -> keys.put(kind.name(), kind.key(address).prefix()));
    keys.put("rest", Lookup.PARTY.key(address).rest());
    Row seen = requireNonNull(reading.row(ENTRIES, keys));
    if (!full) {
      reasons.put("transactions", FullScope.lacks("transactions"));
    }
    boolean mayBeToken = !full || seen.flag("has_logs");
    TokenInfo token = mayBeToken ? Tokens.find(reading, List.of(address)).get(address) : null;
    boolean isCollection = mayBeToken && NftCollections.find(reading, address) != null;
    TransactionInfo creation =
        seen.flag("was_created") ? Transactions.thatCreated(reading, address) : null;

    String code = code(reading, address);
    String delegate = code == null ? null : reading.network().format().delegate(code);
    Boolean isContract =
        code == null
            ? Contracts.proven(reading, List.of(address), reading.indexedHeight()).get(address)
            : Boolean.valueOf(Contracts.isContract(reading.network().format(), code));
    if (code == null) {
      String why =
          reading.network().node() == null
              ? "There is no node to ask for its code"
              : "The node gave no code for the indexed block";
      reasons.put("delegate", why + ".");
      if (isContract == null) {
        reasons.put("isContract", why + ", and the indexed blocks do not prove it either way.");
      }
    }
    if (creation == null && !Boolean.FALSE.equals(isContract)) {
      reasons.put(
          "creator",
          full
              ? "No indexed transaction deployed it directly. A contract can also come from a factory, or from before the start."
              : FullScope.lacks("transactions"));
    }
    return reading.answer(
        new AddressInfo(
            address,
            seen.numberOrNull("first_height"),
            seen.numberOrNull("last_height"),
            full ? transactions(reading, seen, keys) : null,
            isContract,
            delegate,
            creation == null ? null : creation.from(),
            creation == null ? null : creation.hash(),
            token,
            isCollection,
            reasons));
  }

  private static long transactions(Reading reading, Row seen, Map<String, Object> keys) {
    return (reading.network().format().hasOutputs()
            ? requireNonNull(reading.row(Outputs.COUNT, keys))
            : seen)
        .number("transactions");
  }

  private static @Nullable String code(Reading reading, String address) {
    Network.Node node = reading.network().node();
    if (node == null) {
      return null;
    }
    String blockHash = Blocks.at(reading, reading.indexedHeight()).hash();
    return node.codes(List.of(address), blockHash).get(address);
  }
}
