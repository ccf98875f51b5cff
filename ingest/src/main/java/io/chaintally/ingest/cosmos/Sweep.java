package io.chaintally.ingest.cosmos;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.chaintally.avro.Audit;
import io.chaintally.avro.Coverage;
import io.chaintally.avro.Doubt;
import io.chaintally.avro.Reading;
import io.chaintally.ingest.Listing;
import io.chaintally.schemas.Amounts;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One pass over every indexed token: its supply, and all its holders. It goes on in steps. */
final class Sweep {
  private static final int TOKENS_PER_STEP = 50;
  private static final int HOLDERS_PER_STEP = 500;

  /**
   * Where the reading of one token's holders stands.
   *
   * @param ofIndex whether it reads those that the index lists, and not those that the node does
   */
  private record Place(String token, Coverage coverage, boolean ofIndex, String from) {}

  private final ChainState state;
  private final Deque<Place> places = new ArrayDeque<>();
  private String lastToken = "";
  private boolean hasMoreTokens = true;

  Sweep(ChainState state) {
    this.state = state;
  }

  boolean isDone() {
    return places.isEmpty() && !hasMoreTokens;
  }

  /**
   * Compares at the listing's block, and adds what differs as it is at the top block. A step that
   * fails is done again.
   */
  void step(Listing listing, long top, Audit into) {
    if (places.isEmpty()) {
      checkSupplies(listing, into);
      return;
    }
    Place place = places.element();
    ChainState.Page page =
        place.ofIndex()
            ? indexedHolders(listing, place)
            : state.holders(listing.height(), place.token(), place.from(), HOLDERS_PER_STEP);
    Coverage coverage =
        page == null ? place.coverage() : compare(listing, top, place, page.balances(), into);
    places.remove();
    if (page != null && !page.next().isEmpty()) {
      places.push(new Place(place.token(), coverage, place.ofIndex(), page.next()));
    } else if (!place.ofIndex() && (page == null || coverage != Coverage.complete)) {
      // With the right supply and the node's holders right, a complete token has no others.
      places.push(new Place(place.token(), coverage, true, ""));
    }
  }

  private void checkSupplies(Listing listing, Audit into) {
    List<Listing.Token> tokens = listing.tokensAfter(lastToken, TOKENS_PER_STEP);
    Map<String, BigInteger> supplies =
        state.supplies(listing.height(), Lists.transform(tokens, Listing.Token::id));
    for (Listing.Token token : tokens) {
      BigInteger supply = supplies.getOrDefault(token.id(), token.supply());
      boolean differs = token.coverage() == Coverage.complete && !supply.equals(token.supply());
      if (differs) {
        into.getDoubts()
            .add(
                new Doubt(
                    token.id(),
                    "The node gives it a supply of %s, and the blocks %s"
                        .formatted(supply, token.supply())));
      }
      places.add(
          new Place(token.id(), differs ? Coverage.unreliable : token.coverage(), false, ""));
      lastToken = token.id();
    }
    hasMoreTokens = tokens.size() == TOKENS_PER_STEP;
  }

  private ChainState.Page indexedHolders(Listing listing, Place place) {
    Listing.Page listed =
        listing.holdersAfter(place.token(), place.from(), false, HOLDERS_PER_STEP);
    return new ChainState.Page(
        read(listing.height(), place.token(), listed.addresses()),
        listed.last() ? "" : listed.addresses().get(listed.addresses().size() - 1));
  }

  /** Returns the token's coverage from now on. */
  private Coverage compare(
      Listing listing, long top, Place place, Map<String, BigInteger> actual, Audit into) {
    if (actual.isEmpty()) {
      return place.coverage();
    }
    Map<String, BigInteger> indexed =
        listing.balances(Set.of(place.token()), actual.keySet()).row(place.token());
    boolean complete = place.coverage() == Coverage.complete;
    Map<String, BigInteger> differing =
        Maps.filterEntries(
            actual,
            held ->
                !held.getValue()
                    .equals(
                        indexed.getOrDefault(held.getKey(), complete ? BigInteger.ZERO : null)));
    (top == listing.height() ? differing : read(top, place.token(), differing.keySet()))
        .forEach(
            (address, balance) ->
                into.getReadings()
                    .add(new Reading(place.token(), address, Amounts.toBytes(balance))));
    if (!complete || differing.isEmpty()) {
      return place.coverage();
    }
    // At the top block the balances may agree again, and the history would still be wrong.
    into.getDoubts()
        .add(
            new Doubt(
                place.token(),
                "The node gives %s a balance that the blocks do not explain"
                    .formatted(differing.keySet().iterator().next())));
    return Coverage.unreliable;
  }

  private Map<String, BigInteger> read(long height, String token, Collection<String> addresses) {
    Map<String, BigInteger> balances = new LinkedHashMap<>();
    state
        .balances(height, addresses.stream().map(address -> new Holding(token, address)).toList())
        .forEach((holding, balance) -> balances.put(holding.address(), balance));
    return balances;
  }
}
