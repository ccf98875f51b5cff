package io.chaintally.benchmarks;

import static java.util.Objects.requireNonNull;

import io.chaintally.simnode.evm.Recording;
import io.chaintally.simnode.evm.Token;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of the benchmark: who indexes what. They run in this order. */
enum Part {
  CHAINTALLY,
  CHAINTALLY_LATENCY,
  CHAINTALLY_TRACES,
  ATLAS,
  CRYO,
  CHAINTALLY_TOKENS,
  ENVIO,
  CHAINTALLY_TOKEN,
  ENVIO_TOKEN,
  CHAINTALLY_LONG;

  /** As --only takes it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  boolean isOurs() {
    return name().startsWith("CHAINTALLY");
  }

  boolean takesLongChain() {
    return this == CHAINTALLY_LONG || takesOneToken();
  }

  boolean takesOneToken() {
    return this == CHAINTALLY_TOKEN || this == ENVIO_TOKEN;
  }

  boolean takesTraces() {
    return this == CHAINTALLY_TRACES;
  }

  Duration latency() {
    return Duration.ofMillis(this == CHAINTALLY_LATENCY ? 100 : 0);
  }

  Contestant contestant(Recording chain, Path cache, @Nullable Path atlas) {
    String busiest = chain.busiestToken().address();
    return switch (this) {
      case CHAINTALLY, CHAINTALLY_LATENCY, CHAINTALLY_LONG -> new Chaintally();
      case CHAINTALLY_TRACES -> new Chaintally("--genesis", chain.genesisFile().toString());
      case CHAINTALLY_TOKENS -> new Chaintally("--scope", "tokens");
      case CHAINTALLY_TOKEN -> new Chaintally("--token", busiest);
      case ENVIO -> new Envio(cache, null);
      case ENVIO_TOKEN -> new Envio(cache, busiest);
      case ATLAS -> new Atlas(requireNonNull(atlas).toAbsolutePath());
      case CRYO -> new Cryo(cache);
    };
  }

  /** The tokens whose balances it must end with. */
  Set<String> tokens(Recording chain) {
    if (takesOneToken()) {
      return Set.of(chain.busiestToken().address());
    }
    Stream<String> contracts =
        chain.tokens().stream()
            .filter(token -> this != ENVIO || token.standard() == Token.Standard.ERC20)
            .map(Token::address);
    return Stream.concat(contracts, takesTraces() ? Stream.of(Token.NATIVE) : Stream.empty())
        .collect(Collectors.toSet());
  }
}
