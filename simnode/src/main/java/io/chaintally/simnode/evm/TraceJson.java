package io.chaintally.simnode.evm;

import static io.chaintally.simnode.evm.Hex.quantity;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.chaintally.simnode.Json;

/**
 * The output of geth's prestateTracer in diff mode, without storage. An account that did not exist
 * is not in "pre", a destroyed one is not in "post", and "post" has only the fields that changed.
 */
final class TraceJson {
  private TraceJson() {}

  static ArrayNode stateDiffs(Block block, boolean withCode) {
    ArrayNode traces = Json.array();
    for (Transaction transaction : block.transactions()) {
      ObjectNode result = traces.addObject().put("txHash", transaction.hash()).putObject("result");
      ObjectNode post = result.putObject("post");
      ObjectNode pre = result.putObject("pre");
      for (AccountChange change : transaction.accountChanges()) {
        if (!change.before().isEmpty()) {
          pre.set(change.address(), whole(change.before(), withCode));
        }
        if (!change.destroyed()) {
          post.set(change.address(), changedFields(change, withCode));
        }
      }
    }
    return traces;
  }

  private static ObjectNode whole(AccountChange.Account account, boolean withCode) {
    ObjectNode json = Json.object().put("balance", quantity(account.balance()));
    if (withCode && account.hasCode()) {
      json.put("code", AccountChange.CODE);
    }
    return account.nonce() == 0 ? json : json.put("nonce", account.nonce());
  }

  private static ObjectNode changedFields(AccountChange change, boolean withCode) {
    AccountChange.Account before = change.before();
    AccountChange.Account after = change.after();
    ObjectNode json = Json.object();
    if (!after.balance().equals(before.balance())) {
      json.put("balance", quantity(after.balance()));
    }
    if (withCode && after.hasCode() && !before.hasCode()) {
      json.put("code", AccountChange.CODE);
    }
    return after.nonce() == before.nonce() ? json : json.put("nonce", after.nonce());
  }
}
