package io.chaintally.api.etherscan;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Joiner;
import com.google.common.collect.Maps;
import io.chaintally.api.Network;
import io.chaintally.api.Networks;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.javalin.http.Context;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds the network that a request means. */
final class ChainIds {
  private static final String STORED =
      "SELECT toInt64(JSONExtractString(settings, 'source', 'chainId')) AS id FROM _network FINAL";

  private static final long NOT_KNOWN_YET = -1;

  private final Networks networks;

  /** By network and epoch, since a network that is reset may start again on another chain. */
  private final Cache<List<Object>, Long> ids = Caffeine.newBuilder().maximumSize(1000).build();

  ChainIds(Networks networks) {
    this.networks = networks;
  }

  Inquiry resolve(Arguments arguments, Context context) {
    String name = arguments.optional("network", text -> text);
    Long wanted = arguments.optional("chainid", Arguments::number);
    Map<String, Long> served = served();
    Map<String, Long> matching =
        Maps.filterEntries(
            served,
            each ->
                (name == null || name.equalsIgnoreCase(each.getKey()))
                    && (wanted == null || wanted.equals(each.getValue())));
    if (matching.isEmpty() && served.containsValue(NOT_KNOWN_YET)) {
      throw Problem.unavailable("A network has no indexed block yet. Try again shortly.");
    }
    if (matching.size() != 1) {
      throw Problem.unanswerable(
          served.isEmpty()
              ? "No EVM network is served here."
              : "Missing or unsupported chainid parameter. Served here: %s. Where two have one id, pass network too."
                  .formatted(Joiner.on(", ").withKeyValueSeparator(" with ").join(served)));
    }
    Map.Entry<String, Long> chosen = matching.entrySet().iterator().next();
    return new Inquiry(networks.read(chosen.getKey(), context), chosen.getValue(), arguments);
  }

  private Map<String, Long> served() {
    Map<String, Long> served = new TreeMap<>();
    for (Network network : networks.all()) {
      if (network.format().name().equals("evm")) {
        served.put(network.name(), idOf(networks.read(network.name())));
      }
    }
    return served;
  }

  private long idOf(Reading reading) {
    if (reading.commit().indexedHeight() == null) {
      return NOT_KNOWN_YET;
    }
    return ids.get(
        List.of(reading.network().name(), reading.commit().epoch()),
        key -> requireNonNull(reading.row(STORED, Map.of())).number("id"));
  }
}
