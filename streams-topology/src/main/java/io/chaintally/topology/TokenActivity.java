package io.chaintally.topology;

import com.google.common.collect.Maps;
import io.chaintally.avro.Audit;
import io.chaintally.avro.Reading;
import io.chaintally.avro.Token;
import io.chaintally.avro.TokenUpdates;
import io.chaintally.avro.Update;
import io.chaintally.schemas.Amounts;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What one block does to one token, folded in order into one update for each address. */
public final class TokenActivity {
  private static final class Folded {
    BigInteger amount = BigInteger.ZERO;
    boolean sets;
    @Nullable BigInteger before;
    @Nullable BigInteger reading;
    final boolean mayBeNew;

    Folded() {
      this(true);
    }

    Folded(boolean mayBeNew) {
      this.mayBeNew = mayBeNew;
    }
  }

  private final Token token;
  private final Map<String, Folded> updates = new LinkedHashMap<>();
  private @Nullable String doubt;
  private boolean missesUpdate;
  private boolean completes;
  private int transfers;
  private BigInteger volume = BigInteger.ZERO;

  TokenActivity(Token token) {
    this.token = token;
  }

  public void add(String address, BigInteger delta) {
    Folded update = updates.computeIfAbsent(address, key -> new Folded());
    update.amount = update.amount.add(delta);
  }

  /** The same for an address that an earlier update has named, which spares looking it up. */
  public void addAgain(String address, BigInteger delta) {
    Folded update = updates.computeIfAbsent(address, key -> new Folded(false));
    update.amount = update.amount.add(delta);
  }

  /**
   * Gives the balance as the node has it.
   *
   * @param before the balance just before this update, if the node showed it
   */
  public void set(String address, @Nullable BigInteger before, BigInteger after) {
    Folded update = updates.computeIfAbsent(address, key -> new Folded());
    if (!update.sets && before != null) {
      update.before = before.subtract(update.amount);
    }
    update.sets = true;
    update.amount = after;
  }

  /** Gives the balance that the node has after the whole block. It checks the deltas, and wins. */
  public void read(String address, BigInteger balance) {
    updates.computeIfAbsent(address, key -> new Folded()).reading = balance;
  }

  /** The block also changes some balance in a way that is not known. It can be anyone's. */
  public void missUpdate() {
    missesUpdate = true;
  }

  /** Makes the token unreliable. The reason is a sentence without its full stop. */
  public void doubt(String reason) {
    doubt = reason;
  }

  static void addAll(Audit audit, Function<String, TokenActivity> tokens) {
    for (Reading reading : audit.getReadings()) {
      tokens
          .apply(reading.getToken())
          .read(reading.getAddress(), Amounts.unsigned(reading.getBalance()));
    }
    audit.getDoubts().forEach(doubt -> tokens.apply(doubt.getToken()).doubt(doubt.getReason()));
    audit.getCompleted().forEach(token -> tokens.apply(token).completes = true);
  }

  String id() {
    return token.getId();
  }

  Set<String> addressesThatMayBeNew() {
    return Maps.filterValues(updates, update -> update.mayBeNew).keySet();
  }

  void countTransfer(BigInteger amount) {
    transfers++;
    addVolume(amount);
  }

  void addVolume(BigInteger amount) {
    volume = volume.add(amount);
  }

  TokenUpdates toUpdates() {
    List<Update> list = new ArrayList<>(updates.size());
    updates.forEach(
        (address, update) ->
            list.add(
                new Update(
                    address,
                    Amounts.toBytes(update.amount),
                    update.sets,
                    bytes(update.before),
                    bytes(update.reading))));

    return new TokenUpdates(
        token, transfers, Amounts.toBytes(volume), list, completes, doubt, missesUpdate);
  }

  private static @Nullable ByteBuffer bytes(@Nullable BigInteger amount) {
    return amount == null ? null : Amounts.toBytes(amount);
  }
}
