package io.chaintally.api.etherscan;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import io.chaintally.api.Feature;
import io.chaintally.api.Json;
import io.chaintally.api.Networks;
import io.chaintally.api.Parameter;
import io.chaintally.api.Problem;
import io.chaintally.api.Route;
import io.chaintally.schemas.Lookup;
import io.javalin.http.Context;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The endpoint, and which action each module has. */
public final class EtherscanApi {
  private interface Action {
    Answer answer(Inquiry asked);
  }

  private final Map<String, Map<String, Action>> modules = new TreeMap<>();
  private final ChainIds chains;

  private EtherscanApi(Networks networks) {
    chains = new ChainIds(networks);
    add("account", "balance", asked -> BalanceActions.coins(asked, "tag"));
    add("account", "balancehistory", asked -> BalanceActions.coins(asked, "blockno"));
    add("account", "balancemulti", BalanceActions::coinsOfSeveral);
    add("account", "tokenbalance", asked -> BalanceActions.tokens(asked, "tag"));
    add("account", "tokenbalancehistory", asked -> BalanceActions.tokens(asked, "blockno"));
    add("account", "txlist", TransactionActions::list);
    add(
        "account",
        "txlistinternal",
        asked -> Answer.error("Internal transactions are not indexed."));
    add("account", "tokentx", asked -> TransferActions.list(asked, Lookup.TokenKind.FUNGIBLE));
    add("account", "tokennfttx", asked -> TransferActions.list(asked, Lookup.TokenKind.ERC721));
    add("account", "token1155tx", asked -> TransferActions.list(asked, Lookup.TokenKind.ERC1155));
    add("transaction", "gettxreceiptstatus", TransactionActions::receiptStatus);
    add("transaction", "getstatus", TransactionActions::status);
    add("block", "getblockreward", BlockActions::reward);
    add("block", "getblocknobytime", BlockActions::byTime);
    add("logs", "getLogs", LogActions::list);
    add("stats", "tokensupply", asked -> BalanceActions.supply(asked, "tag"));
    add("stats", "tokensupplyhistory", asked -> BalanceActions.supply(asked, "blockno"));
    add("token", "tokenholderlist", BalanceActions::holders);
    add("token", "tokenholdercount", BalanceActions::holderCount);
    add("proxy", "eth_blockNumber", Proxy::blockNumber);
    add("proxy", "eth_sendRawTransaction", asked -> Answer.error("This API is read-only."));
    for (String method : Proxy.forwardedMethods()) {
      add("proxy", method, asked -> Proxy.forward(method, asked));
    }
  }

  public static List<Route> routes(Networks networks) {
    EtherscanApi api = new EtherscanApi(networks);
    return List.of(api.route("/api"), api.route("/v2/api"));
  }

  private void add(String module, String name, Action action) {
    modules
        .computeIfAbsent(module, key -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER))
        .put(name, action);
  }

  private Route route(String path) {
    Route.Builder route =
        Route.outside(Feature.ETHERSCAN, path, "Etherscan's actions, with its names and shapes")
            .takes(
                Parameter.choice(
                        "module", "The action's group.", modules.keySet().toArray(String[]::new))
                    .required(),
                Parameter.text("action", "By module: " + Maps.transformValues(modules, Map::keySet))
                    .required());
    return route
        .takes(EtherscanParameters.ALL.toArray(Parameter[]::new))
        .alsoByPost()
        .gives(Route.JSON, Answer.Plain.class, Answer.Rpc.class)
        .raw(context -> Json.send(context, answer(context)));
  }

  private Answer answer(Context context) {
    try {
      Arguments arguments = new Arguments(context);
      return action(arguments).answer(chains.resolve(arguments, context));
    } catch (Problem problem) {
      // A fault that may pass keeps its status, by which clients know to try again.
      if (problem.status().isServerError()) {
        throw problem;
      }
      return Answer.error(problem.getMessage());
    }
  }

  private Action action(Arguments arguments) {
    String module = requireNonNullElse(arguments.optional("module", text -> text), "");
    if (module.equals("contract")) {
      throw Problem.unanswerable("The contract module is not served: no sources or ABIs are kept.");
    }
    Map<String, Action> actions = modules.get(module);
    if (actions == null) {
      throw Problem.notFound("Missing Or invalid Module name. Served here: " + modules.keySet());
    }
    Action action = actions.get(requireNonNullElse(arguments.optional("action", text -> text), ""));
    if (action == null) {
      throw Problem.notFound("Missing Or invalid Action name. Served here: " + actions.keySet());
    }
    return action;
  }
}
