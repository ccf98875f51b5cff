package io.chaintally.app.cli;

import io.chaintally.api.Network;
import io.chaintally.api.server.ApiSettings;
import io.chaintally.app.DataFolder;
import io.chaintally.app.Endpoints;
import io.chaintally.app.Instance;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.StoredNetwork;
import io.chaintally.app.embedded.Platform;
import io.chaintally.app.embedded.Ports;
import io.chaintally.app.embedded.Services;
import io.chaintally.app.faucet.FaucetSettings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Where a process that runs everything keeps its data, and where it answers. */
final class Home implements AutoCloseable {
  private final Services services;
  private final Ports.Listener api;
  private final @Nullable Platform platform;
  private final Map<String, Network> served = new ConcurrentHashMap<>();

  private Home(Services services, Ports.Listener api, @Nullable Platform platform) {
    this.services = services;
    this.api = api;
    this.platform = platform;
  }

  static Home outside(DataFolder folder, Services services, Ports.Listener api) {
    folder.claim(false);
    services.saveIn(folder.path());
    return new Home(services, api, null);
  }

  static Home embedded(DataFolder folder, Ports ports) throws Exception {
    folder.claim(true);
    Platform platform = new Platform(folder.path(), ports);
    return new Home(platform.services(), new Ports.Listener(ports.host(), ports.api()), platform);
  }

  Services services() {
    return services;
  }

  /** Listens from the start, so that it can say what the process waits for. */
  void serve(Instance instance, ApiSettings settings) {
    instance.serve(api, settings, catalog -> List.copyOf(served.values()));
  }

  /** Starts the plans. The API serves them, and the stored networks that do not run. */
  Endpoints start(Instance instance, List<NetworkPlan> plans, Map<String, StoredNetwork> stored) {
    stored.forEach((name, network) -> served.put(name, network.served(name, null)));
    for (NetworkPlan plan : plans) {
      instance.start(plan.name(), catalog -> plan);
      served.put(plan.name(), plan.served());
    }
    String url = api.url();
    return platform != null ? platform.endpoints(url) : services.endpoints(url);
  }

  /** For a network that has started. */
  void offerFaucet(Instance instance, String name, @Nullable FaucetSettings faucet) {
    served.computeIfPresent(name, (key, network) -> instance.withFaucet(network, faucet));
  }

  @Override
  public void close() throws IOException {
    if (platform != null) {
      platform.close();
    }
  }
}
