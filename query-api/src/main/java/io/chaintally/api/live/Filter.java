package io.chaintally.api.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import io.chaintally.api.Parameters;
import io.chaintally.api.Problem;
import io.chaintally.chains.ChainFormat;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The balance changes that a listener wants. With both lists, a change has to match both. */
record Filter(Set<String> tokens, Set<String> addresses) {
  static final int MAX_ITEMS = 100;

  private static final Splitter ITEMS = Splitter.on(',').trimResults().omitEmptyStrings();

  static Filter of(Parameters request, ChainFormat format) {
    Set<String> tokens = list(request, "token", format::token);
    Set<String> addresses = list(request, "address", format::address);
    if (tokens.size() + addresses.size() > MAX_ITEMS) {
      throw Problem.badParameter(
          tokens.size() > addresses.size() ? "token" : "address",
          "at most %d tokens and addresses together".formatted(MAX_ITEMS));
    }
    return new Filter(tokens, addresses);
  }

  boolean wantsChanges() {
    return !tokens.isEmpty() || !addresses.isEmpty();
  }

  boolean accepts(Event event) {
    return !(event.data() instanceof Event.BalanceChange change)
        || (wantsChanges()
            && (tokens.isEmpty() || tokens.contains(change.token()))
            && (addresses.isEmpty() || addresses.contains(change.address())));
  }

  /** The same in every process. */
  long fingerprint() {
    return Hashing.murmur3_32_fixed().hashString(tokens + " " + addresses, UTF_8).padToLong();
  }

  private static Set<String> list(
      Parameters request, String name, UnaryOperator<String> canonical) {
    Set<String> given =
        request.parsed(
            name,
            text ->
                ImmutableSortedSet.copyOf(
                    Iterables.transform(ITEMS.split(text), canonical::apply)));
    return requireNonNullElse(given, ImmutableSet.of());
  }
}
