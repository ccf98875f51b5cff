package io.chaintally.wallet.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import io.chaintally.wallet.ledger.Asset;
import io.chaintally.wallet.ledger.History;
import io.chaintally.wallet.ledger.Posting;
import io.chaintally.wallet.ledger.Transaction;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads one address's history in a range of blocks, and holds it against its balance changes. */
final class IndexedHistory {
  private record Place(long height, String asset) {}

  private final IndexApi api;
  private final Coverage coverage;
  private final String address;
  private final long first;
  private final long last;
  private final List<Posting> postings = new ArrayList<>();
  private final Set<String> transactions = new HashSet<>();

  /** By token, its first change in the range. */
  private final Map<String, JsonNode> oldest = new TreeMap<>();

  /** The heights are both included. */
  IndexedHistory(IndexApi api, Coverage coverage, String address, long first, long last) {
    this.api = api;
    this.coverage = coverage;
    this.address = address;
    this.first = first;
    this.last = last;
  }

  History after(History known, long settled) {
    known.postings().forEach(posting -> transactions.add(posting.transaction()));
    List<Long> unknown = new ArrayList<>(known.unknown());
    if (first <= last) {
      read("transfers", this::ofTransfer);
      if (coverage.has("transactions") && !coverage.has("outputs")) {
        Set<String> paid = new HashSet<>();
        postings.stream()
            .filter(one -> one.kind() == Posting.Kind.FEE)
            .forEach(one -> paid.add(one.transaction()));
        read("transactions", row -> ofTransaction(row, paid));
      }
      unknown.addAll(reconcile());
      known.postings().forEach(posting -> oldest.remove(posting.asset().id()));
      oldest.values().forEach(this::addOpening);
    }
    return new History(
        Stream.concat(known.postings().stream(), postings.stream()).toList(), settled, unknown);
  }

  private void read(String list, Function<JsonNode, List<Posting>> reader) {
    api.visit(
        Map.of("first", first, "last", last, "sort", "asc"),
        row -> {
          for (Posting posting : reader.apply(row)) {
            postings.add(posting);
            transactions.add(posting.transaction());
          }
          History.requireShort(address, transactions.size());
          return true;
        },
        "addresses",
        address,
        list);
  }

  private List<Posting> ofTransfer(JsonNode row) {
    String hash = row.required("transaction").asText();
    return coverage.move(row).postings(address, hash, Answers.height(row), Answers.time(row));
  }

  /** Where fees are transfers, a transaction adds only what those do not tell. */
  private List<Posting> ofTransaction(JsonNode row, Set<String> paidFees) {
    Transaction bare = coverage.transaction(row, List.of());
    if (coverage.feeCollector() == null || !address.equals(Answers.text(row, "from"))) {
      return bare.postings(address);
    }
    List<Posting.Kind> marks = new ArrayList<>();
    if (bare.failed()) {
      marks.add(Posting.Kind.FEE_OF_FAILURE);
    }
    if (!paidFees.contains(bare.hash()) && !"0".equals(Answers.text(row, "fee"))) {
      marks.add(Posting.Kind.UNKNOWN_FEE);
    }
    return Lists.transform(
        marks,
        kind ->
            new Posting(
                kind,
                bare.hash(),
                Answers.height(row),
                Answers.time(row),
                coverage.asset(),
                BigInteger.ZERO,
                null));
  }

  /** Adds what the transactions leave unexplained. Returns the heights of changes not known. */
  private List<Long> reconcile() {
    Map<Place, Posting> rests = new LinkedHashMap<>();
    Set<Place> unknown = new HashSet<>();
    api.visit(
        Map.of(),
        row -> {
          long height = Answers.height(row);
          if (height >= first && height <= last) {
            Asset asset = Answers.asset(row, "token");
            oldest.put(asset.id(), row);
            BigInteger delta = Answers.amount(row, "delta");
            if (delta == null) {
              unknown.add(new Place(height, asset.id()));
            } else {
              add(rests, height, Answers.time(row), asset, delta);
            }
          }
          return height >= first;
        },
        "addresses",
        address,
        "changes");
    for (Posting posting : postings) {
      // A tracked coin without a change in the block ended where it began.
      if (rests.containsKey(new Place(posting.height(), posting.asset().id()))
          || (coverage.tracksCoin() && posting.asset().id().equals(coverage.asset().id()))) {
        add(rests, posting.height(), posting.time(), posting.asset(), posting.amount().negate());
      }
    }
    rests.keySet().removeAll(unknown);
    rests.values().stream().filter(rest -> rest.amount().signum() != 0).forEach(postings::add);
    return unknown.stream().map(Place::height).distinct().toList();
  }

  private void addOpening(JsonNode change) {
    BigInteger after = Answers.amount(change, "balance");
    BigInteger delta = Answers.amount(change, "delta");
    if (after != null && delta != null && !after.equals(delta)) {
      postings.add(
          new Posting(
              Posting.Kind.OPENING,
              null,
              Answers.height(change),
              Answers.time(change),
              Answers.asset(change, "token"),
              after.subtract(delta),
              null));
    }
  }

  private static void add(
      Map<Place, Posting> rests, long height, long time, Asset asset, BigInteger amount) {
    Place place = new Place(height, asset.id());
    Posting before = rests.get(place);
    BigInteger sum = before == null ? amount : before.amount().add(amount);
    rests.put(place, new Posting(Posting.Kind.UNLISTED, null, height, time, asset, sum, null));
  }
}
