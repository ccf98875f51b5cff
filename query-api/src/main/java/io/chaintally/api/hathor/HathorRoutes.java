package io.chaintally.api.hathor;

import io.chaintally.api.FamilyRoutes;
import io.chaintally.api.Feature;
import io.chaintally.api.Json;
import io.chaintally.api.Networks;
import io.chaintally.api.Parameter;
import io.chaintally.api.Parameters;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.Route;
import io.chaintally.chains.hathor.HathorFormat;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * The routes of Hathor's explorer service, in its shapes, for the clients that were made for it.
 */
public final class HathorRoutes implements FamilyRoutes {
  static final int PAGE = 10;

  private static final Parameter TOKEN_ID =
      Parameter.text("token_id", "A token's uid. Default: 00, which is HTR.");
  private static final Parameter ORDER = Parameter.choice("order", "Default: asc.", "asc", "desc");
  private static final Parameter SEARCH_AFTER =
      Parameter.text("search_after", "The last hit's two sort values, with a comma between.");
  private static final Parameter LIMIT =
      Parameter.number("limit", "Hits on a page, from 1 to 1000. Default: 10.");

  @Override
  public List<Route> all(Networks networks) {
    TokenList tokens = new TokenList();
    return List.of(
        serve(
            networks,
            route("/address_balance", "A rich list from a place on", BalanceList.Balances.class)
                .takes(
                    TOKEN_ID,
                    Parameter.choice("sort", "By total. Default: desc.", "desc", "asc"),
                    Parameter.number("from", "How many holders to skip."),
                    LIMIT),
            BalanceList::fromPlace),
        serve(
            networks,
            route("/token_balances", "A token's holders", BalanceList.Balances.class)
                .takes(TOKEN_ID, sortBy(BalanceList.ORDERS.keySet()), ORDER, SEARCH_AFTER, LIMIT),
            BalanceList::sorted),
        serve(
            networks,
            route(
                    "/token_balances/information",
                    "How many there are",
                    BalanceList.Information.class)
                .takes(TOKEN_ID),
            BalanceList::information),
        serve(
            networks,
            route("/tokens", "Tokens that are not deleted", TokenList.TokenHits.class)
                .takes(
                    Parameter.text(
                        "search_text", "The start of a uid, a symbol or a word of a name."),
                    sortBy(TokenList.ORDERS.keySet()),
                    ORDER,
                    SEARCH_AFTER,
                    LIMIT),
            tokens::search),
        serve(
            networks,
            route("/tokens/{token}", "One token", TokenList.TokenHits.class),
            tokens::one));
  }

  private static Route.Builder route(String path, String summary, Class<?> answer) {
    return Route.of(Feature.EXPLORER, "/hathor" + path, "As Hathor's explorer service. " + summary)
        .gives(Route.JSON, answer);
  }

  private static Parameter sortBy(Set<String> names) {
    return Parameter.choice(
        "sort_by", "Default: %s.".formatted(names.iterator().next()), names.toArray(String[]::new));
  }

  private static Route serve(
      Networks networks, Route.Builder route, BiFunction<Reading, Query, Object> answer) {
    List<String> accepted = route.queryNames();
    return route.raw(
        context -> {
          Reading reading = networks.read(context);
          Query query = new Query(new Parameters(context, new HathorFormat(), accepted));
          if (!reading.network().format().name().equals(HathorFormat.NAME)) {
            throw Problem.notFound("Only a Hathor network has this route.");
          }
          Json.send(context, answer.apply(reading, query));
        });
  }
}
