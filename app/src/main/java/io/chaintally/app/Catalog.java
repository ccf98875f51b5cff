package io.chaintally.app;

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

  /** Another process has to act first. */
  static final class NotReady extends RuntimeException {
    private static final long serialVersionUID = 1L;

    NotReady(String reason) {
      super(reason, null, false, false);
    }
  }

  public Map<String, StoredNetwork> all() {
    Map<String, StoredNetwork> networks = new TreeMap<>();
    for (String name : Store.networks(clickHouse)) {
      networks.computeIfAbsent(name, this::read);
    }
    return networks;
  }

  /** For a stage that follows ingest. It fails, to be called again, until the network is ready. */
  public StoredNetwork ready(String name) {
    StoredNetwork network = find(name);
    if (network == null) {
      throw new NotReady("it is not set up yet, which its ingest does");
    }
    if (!Migrations.areApplied(clickHouse, name, network.stake() != null)) {
      throw new NotReady(
          "its tables are of an older version, which its ingest or `chaintally db migrate` mends");
    }
    if (new Store(clickHouse, name).epoch().step() != Epoch.Step.DONE) {
      throw new NotReady("a rewind or a restore of it is under way");
    }
    return network;
  }

  public @Nullable StoredNetwork find(String name) {
    return Store.networks(clickHouse).contains(name) ? read(name) : null;
  }

  void put(String name, StoredNetwork network) {
    new Store(clickHouse, name).saveSettings(JSON.valueToTree(network).toString());
  }

  private @Nullable StoredNetwork read(String name) {
    Migrations.refuseNewer(clickHouse, name);
    String settings = new Store(clickHouse, name).settings();
    try {
      return settings == null ? null : JSON.readValue(settings, StoredNetwork.class);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
