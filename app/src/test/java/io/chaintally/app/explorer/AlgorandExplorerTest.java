package io.chaintally.app.explorer;

import static io.chaintally.app.explorer.Asker.row;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.app.cli.WalletUser;
import io.chaintally.app.testing.AlgorandSetup;
import io.chaintally.app.testing.Indexer;
import io.chaintally.ingest.algorand.AlgorandSettings;
import io.chaintally.simnode.algorand.AlgorandChain;
import io.chaintally.simnode.algorand.AlgorandConfig;
import io.chaintally.simnode.algorand.AlgorandNode;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The same routes on Algorand. Lists are held to the SQL views, which use no look-up index. */
class AlgorandExplorerTest {
  private static final int HEAD = 120;

  @Test
  void theRoutesThatMakeSenseAnswerAndTheOthersSayWhy() throws Exception {
    try (AlgorandChain chain = new AlgorandChain(AlgorandConfig.small(1))) {
      chain.mine(HEAD);
      try (AlgorandNode node = AlgorandNode.blockServer(chain);
          Indexer indexer = new AlgorandSetup(1).start(AlgorandSettings.of(node.url()))) {
        AlgorandSetup.awaitRound(indexer, HEAD);
        Asker api = new Asker(indexer);
        List<String> payment =
            api.rows("/tokens/native/transfers?limit=1", "transaction", "from", "amount").get(0);
        String hash = payment.get(0);
        String address = payment.get(1);
        String ofAddress =
            " WHERE '%s' IN (from_address, to_address) ORDER BY height DESC, position DESC"
                .formatted(address);
        List<List<String>> transactions =
            indexer.sql("SELECT hash, fee FROM transactions" + ofAddress);

        assertThat(api.all("/addresses/" + address + "/transactions", 5, "hash", "fee"))
            .isEqualTo(transactions);
        assertThat(
                api.all(
                    "/addresses/" + address + "/transfers", 5, "transaction", "token", "amount"))
            .isEqualTo(indexer.sql("SELECT tx_hash, token, amount FROM transfers" + ofAddress));
        assertThat(
                api.one(
                    "/transactions/" + hash.toLowerCase(Locale.ROOT), "type", "value", "selector"))
            .isEqualTo(row("pay", payment.get(2), null));
        assertThat(api.one("/addresses/" + address, "transactions", "isContract"))
            .isEqualTo(row(transactions.size(), null));
        String block = api.one("/blocks/50", "hash").get(0);
        assertThat(api.one("/blocks/" + block, "producer"))
            .containsExactly(chain.truth().proposer(50));
        String asset = chain.truth().assetBalances(HEAD).keySet().iterator().next().toString();
        assertThat(api.rows("/search?q=" + asset, "type", "id")).contains(row("token", asset));
        assertThat(api.rows("/addresses/" + address + "/chart?points=1", "balance"))
            .containsExactly(row(chain.truth().balances(HEAD).getOrDefault(address, 0L)));
        assertThat(api.one("/tokens/native/distribution", "holders"))
            .isEqualTo(row(chain.truth().balances(HEAD).size()));
        Map<String, Map<String, Long>> held =
            new HashMap<>(Map.of("native", chain.truth().balances(HEAD)));
        chain
            .truth()
            .assetBalances(HEAD)
            .forEach((id, holders) -> held.put(id.toString(), holders));
        List<JsonNode> effects = WalletUser.of(indexer).accountsFor(List.of(address), held);
        assertThat(WalletUser.sums(effects, "transaction", "fee")).containsKey(hash);
        assertThat(api.rows("/nfts")).isEmpty();
        api.assertRefused("/charts/gas", 422, "no gas");
        api.assertRefused("/transactions/" + hash + "/logs", 422, "not indexed");
      }
    }
  }
}
