package io.chaintally.api.pages;

import static io.chaintally.api.pages.Parts.action;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import io.chaintally.api.Feature;
import io.chaintally.api.Network;
import io.chaintally.api.Networks;
import io.chaintally.api.Problem;
import io.chaintally.api.Route;
import io.chaintally.api.points.Programmes;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.Header;
import io.javalin.http.HttpStatus;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The web pages. Their paths are those of the API, without its prefix. */
public final class PageRoutes {
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

  private final Networks networks;
  private final Programmes programmes;
  private final Api api;
  private final Layout layout;

  public PageRoutes(Networks networks, Programmes programmes, Api api, Site site) {
    this.networks = networks;
    this.programmes = programmes;
    this.api = api;
    layout = new Layout(site, new Assets(site));
  }

  /** A network's name starts their paths, so they must come after all other routes. */
  public List<Route> all() {
    List<Route> routes = new ArrayList<>(layout.assets().routes());
    routes.add(route("/", this::toFirstNetwork));
    Map<String, Function<Visit, View>> pages = new LinkedHashMap<>();
    pages.put("", HomePage::page);
    pages.put("/live", HomePage::live);
    pages.put("/holders", RichListPage::page);
    pages.put("/holders/suggestions", Suggestions::ofTokens);
    pages.put("/tokens", TokensPage::page);
    pages.put("/tokens/{token}", TokenPage::activity);
    pages.put("/tokens/{token}/distribution", TokenPage::distribution);
    pages.put("/tokens/{token}/movers", TokenPage::movers);
    pages.put("/addresses/{address}", AddressPage::overview);
    pages.put("/addresses/{address}/transactions", AddressPage::transactions);
    pages.put("/addresses/{address}/transfers", AddressPage::transfers);
    pages.put("/addresses/{address}/nfts", AddressPage::nfts);
    pages.put("/addresses/{address}/changes", AddressPage::changes);
    pages.put("/addresses/{address}/contract", AddressPage::contract);
    pages.put("/blocks", BlockPages::list);
    pages.put("/blocks/{block}", BlockPages::one);
    pages.put("/transactions", TransactionPages::list);
    pages.put("/transactions/{hash}", TransactionPages::one);
    pages.put("/transactions/{hash}/transfers", TransactionPages::allTransfers);
    pages.put("/transactions/{hash}/inputs", TransactionPages::allInputs);
    pages.put("/transactions/{hash}/outputs", TransactionPages::allOutputs);
    pages.put("/transactions/{hash}/logs", TransactionPages::allLogs);
    pages.put("/nfts", CollectionPages::list);
    pages.put("/nfts/{contract}", CollectionPages::items);
    pages.put("/nfts/{contract}/transfers", CollectionPages::transfers);
    pages.put("/nfts/{contract}/items/{id}", ItemPage::transfers);
    pages.put("/nfts/{contract}/items/{id}/owners", ItemPage::owners);
    pages.put("/charts", ChartsPage::page);
    pages.put("/search", SearchPage::page);
    pages.put("/search/suggestions", SearchPage::suggestions);
    pages.put("/stake", StakePages::ranking);
    pages.put("/stake/expiring", StakePages::expiring);
    pages.put("/stake/proposers", StakePages::proposers);
    pages.put("/stake/accounts/{address}", StakeAccountPage::page);
    pages.put("/points", PointsPages::list);
    pages.put("/points/{programme}", PointsPages::leaderboard);
    pages.put("/points/{programme}/rules", PointsPages::rules);
    pages.put("/points/{programme}/batches", PointsPages::batches);
    pages.put("/points/{programme}/addresses/{address}", PointsAccountPage::page);
    // As EIP-3091 has wallets and Hardhat link to an explorer.
    Map.of("address", "addresses", "block", "blocks", "token", "tokens", "tx", "transactions")
        .forEach(
            (theirs, ours) ->
                pages.put(
                    "/" + theirs + "/{id}",
                    visit -> new View.Redirect(visit.to(ours, visit.text("id")))));
    pages.forEach(
        (path, page) -> routes.add(route("/{network}" + path, context -> serve(context, page))));
    routes.add(
        Route.outside(Feature.PAGES, "/{network}/faucet", "")
            .alsoByPost()
            .shown(context -> serve(context, FaucetPage::page), this::refuse));
    return routes;
  }

  private void toFirstNetwork(Context context) {
    if (names().isEmpty()) {
      throw Problem.unavailable("No network is set up yet.");
    }
    context.redirect(Link.ROOT.at(names().get(0)).toString());
  }

  private void serve(Context context, Function<Visit, View> page) {
    Visit visit = new Visit(context, networks, programmes, api);
    View view;
    try {
      view = page.apply(visit);
    } catch (RuntimeException e) {
      view = failure(e, context, visit.to());
    }
    if (view instanceof View.Page whole) {
      send(context, layout.around(whole, visit, names()));
    } else if (view instanceof View.Fragment fragment) {
      send(context, fragment.content().render());
    } else if (view instanceof View.Redirect redirect) {
      context.redirect(redirect.target().toString());
    }
  }

  private Route route(String path, Handler handler) {
    return Route.outside(Feature.PAGES, path, "").shown(handler, this::refuse);
  }

  private void refuse(RuntimeException error, Context context) {
    // Any mistyped path looks like a network's, and a program wants the problem document.
    if (!Strings.nullToEmpty(context.header(Header.ACCEPT)).contains("text/html")) {
      throw error;
    }
    send(context, layout.bare(failure(error, context, Link.ROOT.at(""))));
  }

  private List<String> names() {
    return Lists.transform(networks.all(), Network::name);
  }

  private static View.Page failure(RuntimeException error, Context context, Link home) {
    Problem problem = Problem.from(error, context);
    problem.writeHeadersTo(context);
    String title = "This page cannot be shown";
    return new View.Page(
        title,
        Parts.all(
            Layout.heading(title, "", action(home, "Go to the overview")), Layout.notice(problem)));
  }

  private static void send(Context context, String html) {
    if (context.status() != HttpStatus.OK) {
      context.header(Header.CACHE_CONTROL, "no-store");
    }
    context
        .header(Header.CONTENT_SECURITY_POLICY, POLICY)
        .header(Header.REFERRER_POLICY, "same-origin")
        .contentType("text/html; charset=utf-8")
        .result(html.getBytes(UTF_8));
  }
}
