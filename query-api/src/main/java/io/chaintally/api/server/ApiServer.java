package io.chaintally.api.server;

import com.clickhouse.client.api.Client;
import io.chaintally.api.AnswerCache;
import io.chaintally.api.Availability;
import io.chaintally.api.CoreRoutes;
import io.chaintally.api.FamilyRoutes;
import io.chaintally.api.Feature;
import io.chaintally.api.Host;
import io.chaintally.api.MonitoringRoutes;
import io.chaintally.api.Network;
import io.chaintally.api.Networks;
import io.chaintally.api.PriceRoutes;
import io.chaintally.api.Route;
import io.chaintally.api.StakeRoutes;
import io.chaintally.api.WebServer;
import io.chaintally.api.contracts.ContractRoutes;
import io.chaintally.api.contracts.DecodingRoutes;
import io.chaintally.api.contracts.VerifiedContracts;
import io.chaintally.api.docs.DocsRoutes;
import io.chaintally.api.etherscan.EtherscanApi;
import io.chaintally.api.explorer.ExplorerRoutes;
import io.chaintally.api.export.HolderExport;
import io.chaintally.api.faucet.FaucetRoutes;
import io.chaintally.api.live.LiveEvents;
import io.chaintally.api.nft.NftMetadataRoutes;
import io.chaintally.api.pages.PageRoutes;
import io.chaintally.api.points.PointsRoutes;
import io.chaintally.api.points.Programmes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Supplier;

/** The HTTP API: every feature's routes on one server. */
public final class ApiServer implements AutoCloseable {
  private final Client clickHouse;
  private final LiveEvents events;
  private final WebServer server;

  /**
   * Sets up the routes, without listening yet.
   *
   * @param clickHouse closed with the server
   * @param served asked again every few seconds
   * @param versionGrace how long the sink keeps a replaced version of current state
   */
  public ApiServer(
      Client clickHouse,
      Supplier<List<Network>> served,
      Duration versionGrace,
      Host host,
      ApiSettings settings) {
    this.clickHouse = clickHouse;
    Access access = settings.access();
    Networks networks = new Networks(clickHouse, served, host);
    AnswerCache answers = new AnswerCache(access.maxAge());
    events = new LiveEvents(networks, access.limits().time());

    // First, or an asset named "blocks" would be taken for a network's route.
    List<Route> routes = new ArrayList<>(new PriceRoutes(networks, clickHouse).all());
    Programmes programmes = new Programmes(networks, clickHouse);
    routes.addAll(new PointsRoutes(programmes).all());
    if (settings.roster() != null) {
      routes.addAll(settings.roster().all());
    }
    routes.addAll(CoreRoutes.all(networks));
    routes.addAll(StakeRoutes.all());
    routes.addAll(NftMetadataRoutes.all(networks));
    routes.addAll(ExplorerRoutes.all());
    routes.add(Availability.route());
    routes.addAll(FaucetRoutes.all(networks));
    routes.add(HolderExport.route(settings.access().limits().contractChecks()));
    VerifiedContracts contracts = null;
    if (settings.verifier() != null && settings.has(Feature.CONTRACTS)) {
      contracts = new VerifiedContracts(networks, settings.verifier());
      routes.addAll(new ContractRoutes(networks, contracts).all());
      routes.addAll(new DecodingRoutes(contracts.store()).all());
    }
    routes.addAll(EtherscanApi.routes(networks, contracts));
    ServiceLoader.load(FamilyRoutes.class).forEach(own -> routes.addAll(own.all(networks)));
    routes.addAll(MonitoringRoutes.all(host, networks::whyNotReady));

    routes.add(events.route());
    routes.addAll(DocsRoutes.all(() -> routes));
    routes.removeIf(route -> !settings.has(route.feature()));

    Throttle throttle =
        new Throttle(access.limits(), new Clients(access.trustedProxies()), host.metrics());
    Dispatcher dispatcher =
        new Dispatcher(networks, answers, throttle, access.limits(), versionGrace);
    routes.addAll(
        settings.has(Feature.PAGES)
            ? new PageRoutes(
                    networks, programmes, new LocalApi(routes, dispatcher), settings.site())
                .all()
            : List.of(
                Route.page(Feature.CORE, "/", context -> context.redirect("/api/v1/networks"))));
    server =
        new WebServer(
            host,
            config -> {
              routes.forEach(route -> dispatcher.add(route, config));
              if (!access.origins().isEmpty()) {
                config.jetty.modifyServer(
                    jetty -> jetty.insertHandler(Cors.allowing(access.origins())));
              }
            });
  }

  /** Every method and path that it answers, such as "GET /metrics". */
  public List<String> registered() {
    return server.registered();
  }

  /** Returns the port. */
  public int start(String address, int port) {
    return server.start(address, port);
  }

  @Override
  public void close() {
    events.close();
    server.close();
    clickHouse.close();
  }
}
