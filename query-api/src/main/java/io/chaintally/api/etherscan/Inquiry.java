package io.chaintally.api.etherscan;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import io.chaintally.api.Json;
import io.chaintally.api.Network;
import io.chaintally.api.Parameters;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.Route;
import io.chaintally.chains.Moment;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One request, and the state of the chain that it asks about. */
record Inquiry(Reading reading, long chainId, Arguments arguments) {
  String address(String name) {
    return arguments.required(name, reading.network().format()::address);
  }

  @Nullable String addressOrNull(String name) {
    return arguments.optional(name, reading.network().format()::address);
  }

  /** A number or a tag, which need not name an indexed block. */
  long height(String text) {
    return switch (text) {
      case "latest", "pending" -> reading.indexedHeight();
      case "earliest" -> 0;
      case "finalized", "safe" -> finalHeight();
      default -> Arguments.number(text);
    };
  }

  /** The indexed block that a parameter names. Only a tag may be left out. */
  long indexedHeight(String name) {
    return name.equals("tag") && !arguments.has(name)
        ? reading.indexedHeight()
        : reading.heightOf(new Moment.Height(arguments.required(name, this::height)));
  }

  /** What one of our own routes answers, so that both APIs give the same numbers. */
  JsonNode ask(Route.Query route, Map<String, Object> parameters) {
    Parameters request =
        new Parameters(
            reading.network().format(), Maps.transformValues(parameters, String::valueOf));
    return Json.MAPPER.valueToTree(route.answer(reading, request));
  }

  Network.Node node() {
    Network.Node node = reading.network().node();
    if (node == null) {
      throw Problem.unanswerable("This takes a node, and the API was started without --rpc.");
    }
    return node;
  }

  void requireFullScope() {
    if (!reading.network().scope().isFull()) {
      throw Problem.unanswerable(
          "This network is indexed with --scope tokens, which keeps no transactions, no logs and only some blocks.");
    }
  }

  private long finalHeight() {
    Long height = reading.commit().finalHeight();
    if (height == null) {
      throw Problem.unanswerable("No block is final yet.");
    }
    return Math.min(height, reading.indexedHeight());
  }
}
