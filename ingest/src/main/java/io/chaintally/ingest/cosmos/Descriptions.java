package io.chaintally.ingest.cosmos;

import static io.chaintally.ingest.cosmos.AbciQueries.LATEST;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.chaintally.ingest.cosmos.AbciQueries.Query;
import io.chaintally.ingest.rpc.RpcClient;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Tokens' names from the node's newest state, which even a pruned node has. */
final class Descriptions {
  private static final String IBC = "ibc/";

  private final AbciQueries queries;

  /** A denom often gets its metadata after its first transfer. */
  private final Cache<String, Description> known =
      Caffeine.newBuilder().maximumSize(50_000).expireAfterWrite(Duration.ofHours(1)).build();

  Descriptions(RpcClient rpc) {
    queries = new AbciQueries(rpc);
  }

  Map<String, Description> of(Set<String> tokens) {
    return known.getAll(tokens, missing -> read(List.copyOf(missing)));
  }

  private Map<String, Description> read(List<String> tokens) {
    Map<String, Description> found = new HashMap<>(Maps.toMap(tokens, token -> Description.NONE));
    try {
      Iterator<Optional<Proto>> answers =
          queries.ask(LATEST, Lists.transform(tokens, Descriptions::question)).iterator();
      tokens.forEach(token -> found.put(token, describe(token, answers.next())));

      List<String> vouchers =
          tokens.stream()
              .filter(token -> token.startsWith(IBC) && Description.NONE.equals(found.get(token)))
              .toList();
      Iterator<Optional<Proto>> traces =
          queries.ask(LATEST, Lists.transform(vouchers, Descriptions::trace)).iterator();
      for (String voucher : vouchers) {
        traces
            .next()
            .map(answer -> answer.message(1))
            .ifPresent(
                trace ->
                    found.put(
                        voucher, Description.of(trace.text(1) + "/" + trace.text(2), "", -1)));
      }
      return found;
    } catch (NoState takesNoQueries) {
      return found;
    }
  }

  private static Query question(String token) {
    return ChainState.isContract(token)
        ? ChainState.tokenInfo(token)
        : new Query(ChainState.BANK + "DenomMetadata", Proto.of(token));
  }

  private static Query trace(String voucher) {
    return new Query(
        "/ibc.applications.transfer.v1.Query/DenomTrace",
        Proto.of(voucher.substring(IBC.length())));
  }

  private static Description describe(String token, Optional<Proto> answer) {
    if (ChainState.isContract(token)) {
      JsonNode info = ChainState.jsonIn(answer);
      return Description.of(
          info.path("name").asText(),
          info.path("symbol").asText(),
          info.path("decimals").asLong(-1));
    }
    Proto metadata = answer.orElse(Proto.EMPTY).message(1);
    Map<String, Long> exponents = new HashMap<>();
    metadata.messages(2).forEach(unit -> exponents.put(unit.text(1), unit.number(2)));
    return Description.ofDenom(metadata.text(5), metadata.text(6), metadata.text(4), exponents);
  }
}
