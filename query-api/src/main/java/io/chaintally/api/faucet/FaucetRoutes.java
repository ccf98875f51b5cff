package io.chaintally.api.faucet;

import io.chaintally.api.Budget;
import io.chaintally.api.Feature;
import io.chaintally.api.Json;
import io.chaintally.api.Network;
import io.chaintally.api.Networks;
import io.chaintally.api.Parameter;
import io.chaintally.api.Parameters;
import io.chaintally.api.Problem;
import io.chaintally.api.Route;
import io.chaintally.api.server.Clients;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.HttpStatus;
import java.util.List;

/** A faucet's terms, and asking it for coins. */
public final class FaucetRoutes {
  record FaucetTermsAnswer(Faucet.FaucetTerms data) {}

  record FaucetPaymentAnswer(Faucet.FaucetPayment data) {}

  private FaucetRoutes() {}

  public static List<Route> all(Networks networks) {
    return List.of(
        Route.of(Feature.FAUCET, "/faucet", "What the faucet gives, and what it has left")
            .gives(Route.JSON, FaucetTermsAnswer.class)
            .raw(
                context ->
                    Json.send(context, new FaucetTermsAnswer(terms(network(networks, context))))),
        Route.of(Feature.FAUCET, "/faucet/payments", "Have the faucet pay an address")
            .takes(Parameter.ADDRESS.required())
            .onlyByPost()
            .gives(Route.JSON, FaucetPaymentAnswer.class)
            .raw(
                context ->
                    Json.send(
                        context,
                        new FaucetPaymentAnswer(pay(network(networks, context), context)))));
  }

  public static Faucet.FaucetTerms terms(Network network) {
    return Budget.waitFor(faucetOf(network)::terms);
  }

  /** Pays the address in the request's form. */
  public static Faucet.FaucetPayment pay(Network network, Context context) {
    Faucet faucet = faucetOf(network);
    // Any site can have its visitors post a form, and each of them is another client.
    if ("cross-site".equals(context.header("Sec-Fetch-Site"))
        && !context.res().containsHeader(Header.ACCESS_CONTROL_ALLOW_ORIGIN)) {
      throw new Problem(
          HttpStatus.FORBIDDEN, "A page of another site may ask only if --cors-origin names it.");
    }
    String address =
        Parameters.parsed("address", context.formParam("address"), network.format()::address);
    if (address == null) {
      throw Problem.badParameter("address", "send it as a form, such as address=0x...");
    }
    String client = Clients.of(context);
    return Budget.waitFor(() -> faucet.pay(address, client));
  }

  private static Network network(Networks networks, Context context) {
    Parameters.refuseOthers(context, List.of());
    return networks.read(context).network();
  }

  private static Faucet faucetOf(Network network) {
    Faucet faucet = network.faucet();
    if (faucet == null) {
      throw Problem.notFound("This network has no faucet.");
    }
    return faucet;
  }
}
