package io.chaintally.points;

import static java.util.Objects.requireNonNull;

import com.clickhouse.client.api.Client;
import com.google.common.collect.Maps;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.Scope;
import io.chaintally.points.index.Index;
import io.chaintally.points.programme.Programme;
import io.chaintally.points.programme.ProgrammeFile;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;

/**
 * Where a programme's facts come from.
 *
 * @param networks those that are indexed, by name
 */
public record Records(Client clickHouse, Map<String, Indexed> networks, Clock clock) {
  /** How a network spells things, and what it keeps. */
  public record Indexed(ChainFormat format, Scope scope) {}

  public Programme read(Path file) {
    return ProgrammeFile.read(file, Maps.transformValues(networks, Indexed::format));
  }

  public long now() {
    return clock.instant().getEpochSecond();
  }

  Index index(String network) {
    Indexed indexed = requireNonNull(networks.get(network));
    return new Index(clickHouse, network, indexed.format(), indexed.scope());
  }
}
