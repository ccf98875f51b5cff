package io.chaintally.api.etherscan;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import io.chaintally.api.Feature;
import io.chaintally.api.Json;
import io.chaintally.api.Networks;
import io.chaintally.api.Parameter;
import io.chaintally.api.Problem;
import io.chaintally.api.Route;
import io.chaintally.api.contracts.VerifiedContracts;
import io.chaintally.contracts.Rejection;
import io.chaintally.schemas.Lookup;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The endpoint, and which action each module has. */
public final class EtherscanApi {
  private interface Action {
    Answer answer(Inquiry asked);
  }

  private final Map<String, Map<String, Action>> modules = new TreeMap<>();
  private final ChainIds chains;
  private final boolean takesSources;

  private EtherscanApi(Networks networks, @Nullable VerifiedContracts contracts) {
    takesSources = contracts != null;
    if (contracts != null) {
      ContractActions actions = new ContractActions(contracts);
      add("contract", "getabi", actions::abi);
      add("contract", "getsourcecode", actions::source);
      add("contract", "verifysourcecode", actions::verify);
      add("contract", "checkverifystatus", actions::status);
    }
    chains = new ChainIds(networks);
    add("account", "balance", asked -> BalanceActions.coins(asked, "tag"));
    add("account", "balancehistory", asked -> BalanceActions.coins(asked, "blockno"));
    add("account", "balancemulti", BalanceActions::coinsOfSeveral);
    add("account", "tokenbalance", asked -> BalanceActions.tokens(asked, "tag"));
    add("account", "tokenbalancehistory", asked -> BalanceActions.tokens(asked, "blockno"));
    add("account", "txlist", TransactionActions::list);
    add("account", "txlistinternal", InternalActions::list);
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

  public static List<Route> routes(Networks networks, @Nullable VerifiedContracts contracts) {
    EtherscanApi api = new EtherscanApi(networks, contracts);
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
    if (takesSources) {
      route.takes(EtherscanParameters.OF_CONTRACTS.toArray(Parameter[]::new));
    }
    return route
        .takes(EtherscanParameters.ALL.toArray(Parameter[]::new))
        .alsoByPost()
        .gives(Route.JSON, Answer.Plain.class, Answer.Rpc.class)
        .raw(this::send);
  }

  private void send(Context context) throws IOException {
    Answer answer = answer(context);
    if (answer instanceof Answer.Large) {
      Json.MAPPER.writeValue(context.contentType(Route.JSON).outputStream(), answer);
    } else {
      Json.send(context, answer);
    }
  }

  private Answer answer(Context context) throws IOException {
    try (Arguments arguments = new Arguments()) {
      arguments.read(context, takesSources);
      return action(arguments).answer(chains.resolve(arguments, context));
    } catch (Rejection rejection) {
      return refusal(VerifiedContracts.problem(rejection));
    } catch (Problem problem) {
      return refusal(problem);
    }
  }

  private static Answer refusal(Problem problem) {
    // A fault that may pass keeps its status, by which clients know to try again.
    if (problem.status().isServerError()) {
      throw problem;
    }
    return Answer.error(problem.getMessage());
  }

  private Action action(Arguments arguments) {
    String module = requireNonNullElse(arguments.optional("module", text -> text), "");
    if (module.equals("contract") && !takesSources) {
      throw Problem.unanswerable(
          "The contract module is not served: the API was started without --solc-dir.");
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
