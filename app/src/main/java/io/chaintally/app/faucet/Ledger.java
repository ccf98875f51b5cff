package io.chaintally.app.faucet;

import static java.util.Objects.requireNonNull;

import com.clickhouse.client.api.Client;
import com.google.common.collect.Iterables;
import io.chaintally.api.Database;
import io.chaintally.api.Row;
import io.chaintally.schemas.Topics;
import java.math.BigInteger;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One network's payments, in a table that no reset touches. Refused ones do not count. */
final class Ledger {
  private static final String COUNTING =
      """
      FROM _faucet WHERE network = {network:String} AND millis > {since:Int64} AND (millis, hash) NOT IN (
          SELECT millis, hash FROM _faucet WHERE network = {network:String} AND millis > {since:Int64} AND refused)
      """;
  private static final String INSERT =
      """
      INSERT INTO _faucet SETTINGS async_insert = 0
      SELECT {network:String}, {millis:Int64}, {hash:String}, {refused:Bool}, {sender:String}, {nonce:UInt64},
          {address:String}, {client:String}, {amount:UInt256}, {signed:String}
      """;

  private final Database database;
  private final String network;

  Ledger(Client writer, String network) {
    database = new Database(writer, Topics.KEPT);
    this.network = network;
  }

  void add(Payment payment) {
    write(payment, false);
  }

  void refuse(Payment payment) {
    write(payment, true);
  }

  /** The newest to this address or for this client. */
  @Nullable Payment newest(Instant since, String address, String client) {
    return Iterables.getFirst(
        select(
            since,
            "AND (address = {address:String} OR client = {client:String}) ORDER BY millis DESC LIMIT 1",
            Map.of("address", address, "client", client)),
        null);
  }

  /** In the order of their nonces. */
  List<Payment> from(Instant since, String sender, long nonce) {
    return select(
        since,
        "AND sender = {sender:String} AND nonce >= {nonce:UInt64} ORDER BY nonce",
        Map.of("sender", sender, "nonce", nonce));
  }

  /** What was paid since a time, and when first. */
  record Total(BigInteger amount, Instant first) {}

  Total total(Instant since) {
    Row row =
        rows("SELECT sum(amount) AS paid, min(millis) AS first " + COUNTING, since, Map.of())
            .get(0);
    return new Total(
        new BigInteger(requireNonNull(row.amount("paid"))),
        Instant.ofEpochMilli(row.number("first")));
  }

  private List<Payment> select(Instant since, String rest, Map<String, Object> values) {
    return rows("SELECT * " + COUNTING + rest, since, values).stream()
        .map(
            row ->
                new Payment(
                    Instant.ofEpochMilli(row.number("millis")),
                    row.text("sender"),
                    row.number("nonce"),
                    row.text("address"),
                    row.text("client"),
                    new BigInteger(requireNonNull(row.amount("amount"))),
                    row.text("signed")))
        .toList();
  }

  private List<Row> rows(String sql, Instant since, Map<String, Object> values) {
    Map<String, Object> all = new HashMap<>(values);
    all.put("network", network);
    all.put("since", since.toEpochMilli());
    return database.rows(sql, all);
  }

  private void write(Payment payment, boolean refused) {
    database.rows(
        INSERT,
        Map.of(
            "network",
            network,
            "millis",
            payment.time().toEpochMilli(),
            "hash",
            payment.hash(),
            "refused",
            refused,
            "sender",
            payment.sender(),
            "nonce",
            payment.nonce(),
            "address",
            payment.address(),
            "client",
            payment.client(),
            "amount",
            payment.amount(),
            "signed",
            payment.signed()));
  }
}
