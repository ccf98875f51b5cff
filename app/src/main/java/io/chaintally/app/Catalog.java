package io.chaintally.app;

import static com.google.common.base.Preconditions.checkState;

import com.clickhouse.client.api.Client;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.chaintally.sink.Epoch;
import io.chaintally.sink.Migrations;
import io.chaintally.sink.Store;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The networks in one ClickHouse. Reading one refuses it if a newer program wrote it. */
public record Catalog(Client clickHouse) {
  private static final ObjectMapper JSON = new ObjectMapper();

  public Map<String, StoredNetwork> all() {
    Map<String, StoredNetwork> networks = new TreeMap<>();
    for (String name : Store.networks(clickHouse)) {
      Migrations.refuseNewer(clickHouse, name);
      String settings = new Store(clickHouse, name).settings();
      if (settings != null) {
        networks.put(name, parse(settings));
      }
    }
    return networks;
  }

  /** For a stage that follows ingest. It fails, to be called again, until the network is ready. */
  public StoredNetwork ready(String name) {
    StoredNetwork network = find(name);
    checkState(network != null, "The network %s is not set up yet: start its ingest", name);
    checkState(
        Migrations.areApplied(clickHouse, name, network.stake() != null),
        "The tables of %s are of an older version: start its ingest, or run `chaintally db migrate`",
        name);
    checkState(
        new Store(clickHouse, name).epoch().step() == Epoch.Step.DONE,
        "A rewind or a restore of %s is under way",
        name);
    return network;
  }

  public @Nullable StoredNetwork find(String name) {
    if (!Store.networks(clickHouse).contains(name)) {
      return null;
    }
    Migrations.refuseNewer(clickHouse, name);
    String settings = new Store(clickHouse, name).settings();
    return settings == null ? null : parse(settings);
  }

  void put(String name, StoredNetwork network) {
    new Store(clickHouse, name).saveSettings(JSON.valueToTree(network).toString());
  }

  private static StoredNetwork parse(String settings) {
    try {
      return JSON.readValue(settings, StoredNetwork.class);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
