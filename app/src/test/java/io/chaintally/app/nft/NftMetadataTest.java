package io.chaintally.app.nft;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.clickhouse.client.api.Client;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.sun.net.httpserver.HttpServer;
import io.chaintally.app.NewEpoch;
import io.chaintally.app.embedded.Services;
import io.chaintally.app.testing.Chaintally;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.Scrape;
import io.chaintally.app.testing.Stack;
import io.chaintally.app.testing.Tables;
import io.chaintally.chains.evm.EvmFormat;
import io.chaintally.ingest.evm.nft.Gateway;
import io.chaintally.ingest.evm.nft.NftSettings;
import io.chaintally.ingest.evm.nft.Wire;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.simnode.Faults;
import io.chaintally.simnode.Json;
import io.chaintally.simnode.JsonRpcServer;
import io.chaintally.simnode.RpcCall;
import io.chaintally.simnode.RpcHandler;
import io.chaintally.simnode.evm.Artwork;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.NodeOptions;
import io.chaintally.simnode.evm.Token;
import io.chaintally.simnode.evm.TokenKind;
import io.chaintally.sink.Cut;
import io.chaintally.sink.Lease;
import io.chaintally.sink.Store;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.api.Test;
import org.web3j.abi.FunctionEncoder;
import org.web3j.abi.datatypes.Utf8String;
import org.web3j.crypto.Hash;

/**
 * One network through its life: a first run, a reveal, a reorganisation, a restart, a rewind and a
 * reset.
 */
class NftMetadataTest {
  private static final String CID = "Qm" + "b".repeat(44);
  private static final byte[] PNG = HexFormat.of().parseHex("89504e470d0a1a0a00ff80c3");
  private static final String NAMES =
      "SELECT concat(contract, ':', toString(item_id)), name FROM nft_metadata";

  private static final String IMAGE_TYPES = "SELECT DISTINCT type FROM _nft_images";

  private final EvmChain chain =
      new EvmChain(
          ChainConfig.small(71).withTokens(TokenKind.ERC20, TokenKind.ERC721, TokenKind.ERC1155));
  private final Map<String, String> otherUris = new ConcurrentHashMap<>();
  private final AtomicInteger uriCalls = new AtomicInteger();
  private final AtomicBoolean gatewayIsUp = new AtomicBoolean();

  /** The simulated node, with other URIs for some items. */
  private final class Front implements RpcHandler {
    private final EvmNode node;

    Front(EvmNode node) {
      this.node = node;
    }

    @Override
    public byte[] answer(RpcCall call) {
      String data = call.params().at("/0/data").asText();
      if (data.startsWith("0xc87b56dd") || data.startsWith("0x0e89341c")) {
        uriCalls.incrementAndGet();
        String uri =
            otherUris.get(
                call.param(0).get("to").asText() + ":" + new BigInteger(data.substring(10), 16));
        if (uri != null) {
          return Json.bytes("0x" + FunctionEncoder.encodeConstructor(List.of(new Utf8String(uri))));
        }
      }
      return node.handler().answer(call);
    }
  }

  @Test
  void metadataFollowsTheChain() throws Exception {
    chain.mine(40);
    String remote =
        Iterables.get(
            Sets.filter(expectedNames().keySet(), item -> isIn(item, TokenKind.ERC1155)), 0);
    otherUris.put(remote, "ipfs://" + CID + "/item.json");
    HttpServer gateway = startGateway();
    try (EvmNode node = EvmNode.start(chain, NodeOptions.defaults().withFinalityDepth(12));
        JsonRpcServer front = new JsonRpcServer(new Front(node), new Faults(1), 0)) {
      Indexer.Setup setup = Indexer.of(front.url());
      try (Indexer indexer = start(setup, front, gateway, false)) {
        awaitNames(indexer, remote);
        assertInlineItem(
            indexer,
            Iterables.get(Sets.filter(expectedNames().keySet(), item -> !item.equals(remote)), 0));
        assertThat(indexer.get(path(remote) + "/metadata").at("/data/error").asText())
            .contains("--nft-metadata all");
        assertRefusals(indexer, remote);

        chain.mine(8);
        awaitNames(indexer, remote);
        Set<String> orphaned = expectedNames().keySet();
        chain.reorganise(8, 9);
        assertThat(Sets.difference(orphaned, expectedNames().keySet())).isNotEmpty();
        awaitNames(indexer, remote);
      }

      int calls = uriCalls.get();
      try (Indexer indexer = start(setup, front, gateway, true)) {
        awaitRow(
            indexer, remote, "state = 'retryable' AND error = 'The gateway answered HTTP 503.'");
        gatewayIsUp.set(true);
        awaitRow(
            indexer,
            remote,
            "state = 'fetched' AND has_image AND attributes = [('Mood', '<b>calm')]");
        try (Response image = image(indexer, remote, "")) {
          assertThat(image.body().bytes()).isEqualTo(PNG);
        }
        assertThat(uriCalls.get() - calls).as("only that item is read again").isLessThan(8);

        otherUris.put(remote, "{\"name\": \"Revealed\"}");
        assertThat(
                Chaintally.run(
                        "nft",
                        "refresh",
                        contract(remote),
                        "--network",
                        setup.network(),
                        Stack.options())
                    .out())
            .contains("will be read again");
        awaitRow(indexer, remote, "name = 'Revealed' AND NOT has_image");

        BigInteger id = new BigInteger(remote.substring(43));
        otherUris.put(remote, "{\"name\": \"One\"}");
        chain.mineEvent(contract(remote), "MetadataUpdate(uint256)", id);
        awaitRow(indexer, remote, "name = 'One'");
        otherUris.put(remote, "{\"name\": \"All\"}");
        chain.mineEvent(
            contract(remote), "BatchMetadataUpdate(uint256,uint256)", BigInteger.ZERO, id);
        awaitRow(indexer, remote, "name = 'All'");
        String uri = "{\"name\": \"Moved\"}";
        otherUris.put(remote, uri);
        chain.mineLog(
            contract(remote),
            "0x" + FunctionEncoder.encodeConstructor(List.of(new Utf8String(uri))),
            Hash.sha3String("URI(string,uint256)"),
            "0x%064x".formatted(id));
        awaitRow(indexer, remote, "name = 'Moved'");
        assertThat(Scrape.of(indexer.apiUrl()).text())
            .containsPattern("chaintally_nft_attempts_total.*retryable.* [1-9]");
      }

      Tables tables = Tables.onStack(setup.network());
      cutTo(setup.network(), store -> requireNonNull(store.cut(20)));
      assertThat(Lists.transform(tables.sql(NAMES), row -> row.get(0)))
          .isNotEmpty()
          .isSubsetOf(itemsUpTo(20));
      assertThat(tables.sql(IMAGE_TYPES)).contains(List.of("image/png"));
      try (Indexer indexer = start(setup, front, gateway, false)) {
        awaitNames(indexer, remote);
        indexer.awaitUntil(() -> tables.sql(IMAGE_TYPES).equals(List.of(List.of("image/svg+xml"))));
      }

      cutTo(setup.network(), store -> Cut.NOTHING);
      assertThat(
              tables.number("SELECT count() + (SELECT count() FROM _nft_images) FROM nft_metadata"))
          .isZero();
    } finally {
      gateway.stop(0);
    }
  }

  private static void cutTo(String network, Function<Store, Cut> cut) throws Exception {
    Services services = Stack.platform().services();
    try (Client clickHouse = services.writer().connect()) {
      new NewEpoch(services, clickHouse, network, new Lease(clickHouse, network))
          .cutTo(cut.apply(new Store(clickHouse, network)));
    }
  }

  private void assertInlineItem(Indexer indexer, String item) throws IOException {
    Artwork art = artwork(item);
    JsonNode metadata = indexer.get(path(item) + "/metadata").get("data");
    assertThat(metadata.get("state").asText()).isEqualTo("fetched");
    assertThat(metadata.get("uri").asText()).isEqualTo(art.uri());
    assertThat(metadata.get("description").asText()).isEqualTo(art.description());
    assertThat(metadata.get("hasImage").asBoolean()).isTrue();
    assertThat(metadata.get("attributes").findValuesAsText("value"))
        .containsExactly(art.palette(), art.shape(), Integer.toString(art.tiles()));
    String owner = indexer.get(path(item) + "/owners").at("/data/0/address").asText();
    for (String list :
        List.of("/nfts/" + contract(item) + "/items", "/addresses/" + owner + "/nfts")) {
      assertThat(indexer.get(list).get("data"))
          .anyMatch(
              each ->
                  each.get("name").asText().equals(art.name()) && each.get("hasImage").asBoolean());
    }
    try (Response image = image(indexer, item, "");
        Response again = image(indexer, item, requireNonNull(image.header("ETag")))) {
      assertThat(image.body().string()).isEqualTo(art.svg());
      assertThat(image.header("Content-Type")).startsWith("image/svg+xml");
      assertThat(image.header("Content-Security-Policy")).startsWith("sandbox; default-src 'none'");
      assertThat(image.header("X-Content-Type-Options")).isEqualTo("nosniff");
      assertThat(again.code()).isEqualTo(304);
    }
  }

  private static void assertRefusals(Indexer indexer, String withoutImage) {
    String items = "/nfts/" + contract(withoutImage) + "/items/";
    assertThat(indexer.ask(path(withoutImage) + "/image").status()).isEqualTo(404);
    assertThat(indexer.ask(items + "987654/metadata").status()).isEqualTo(404);
    assertThat(indexer.ask(items + "9".repeat(78) + "/metadata").status()).isEqualTo(400);
    assertThat(indexer.ask("/nfts/owls/items/1/image").body().get("detail").asText())
        .contains("contract");
  }

  /** Until the view lists the ledger's items, and those that exist have their names. */
  private void awaitNames(Indexer indexer, String but) {
    indexer.awaitBlock(chain.height(), chain.head().hash());
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () -> {
              Map<String, String> names = new HashMap<>();
              indexer.sql(NAMES).forEach(row -> names.put(row.get(0), row.get(1)));
              assertThat(names.keySet()).isEqualTo(itemsUpTo(chain.height()));
              assertThat(names)
                  .containsAllEntriesOf(
                      Maps.filterKeys(expectedNames(), item -> !item.equals(but)));
            });
    awaitRow(indexer, but, "attempts > 0");
  }

  private static void awaitRow(Indexer indexer, String item, String condition) {
    String sql =
        "SELECT %s, state, error FROM nft_metadata WHERE concat(contract, ':', toString(item_id)) = '%s'"
            .formatted(condition, item);
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () ->
                assertThat(indexer.sql(sql))
                    .anyMatch(row -> "1".equals(row.get(0)) || "true".equals(row.get(0))));
  }

  private Set<String> itemsUpTo(long height) {
    return lastReceivers(height).keySet();
  }

  private Map<String, String> expectedNames() {
    Map<String, String> existing =
        Maps.filterEntries(
            lastReceivers(chain.height()),
            last ->
                isIn(last.getKey(), TokenKind.ERC1155)
                    || !last.getValue().equals(EvmFormat.ZERO_ADDRESS));
    return Maps.toMap(existing.keySet(), item -> artwork(item).name());
  }

  private Map<String, String> lastReceivers(long height) {
    Map<String, String> receivers = new TreeMap<>();
    for (long each = 1; each <= height; each++) {
      chain.at(each).itemMoves().forEach(move -> receivers.put(move.token(), move.to()));
    }
    return receivers;
  }

  private boolean isIn(String item, TokenKind kind) {
    return collection(item).kind() == kind;
  }

  private Token collection(String item) {
    return chain.head().token(contract(item)).orElseThrow();
  }

  private Artwork artwork(String item) {
    return Artwork.of(collection(item), new BigInteger(item.substring(43)));
  }

  private static String contract(String item) {
    return item.substring(0, 42);
  }

  private static String path(String item) {
    return "/nfts/" + item.replace(":", "/items/");
  }

  private static Response image(Indexer indexer, String item, String tag) throws IOException {
    String url = indexer.apiUrl() + "/api/v1/" + indexer.network() + path(item) + "/image";
    return new OkHttpClient()
        .newCall(new Request.Builder().url(url).header("If-None-Match", tag).build())
        .execute();
  }

  /** Whatever the worker connects to, it reaches this test's gateway. */
  private static Indexer start(
      Indexer.Setup setup, JsonRpcServer node, HttpServer gateway, boolean outside)
      throws Exception {
    Wire wire =
        new Wire(name -> List.of(InetAddress.getLoopbackAddress()), target -> gateway.getAddress());
    List<Gateway> gateways = List.of(Gateway.ipfs("http://gateway.test"));
    NftSettings settings =
        new NftSettings(
            outside,
            gateways,
            gateways,
            1000,
            1000,
            4096,
            Duration.ofMillis(100),
            Duration.ofMillis(300),
            NftSettings.TIMEOUT);
    RpcClient rpc = new RpcClient(List.of(new Provider(node.url().toString())), null);
    return new Indexer(setup.plan().withNfts(new NftJob(rpc, settings, wire)));
  }

  private HttpServer startGateway() throws IOException {
    String document =
        """
        {"name": "Far", "image": "ipfs://%s/far.png", "attributes": [{"trait_type": "Mood", "value": "<b>calm"}]}
        """
            .formatted(CID);
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/ipfs/" + CID,
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(gatewayIsUp.get() ? 200 : 503, 0);
            exchange
                .getResponseBody()
                .write(
                    exchange.getRequestURI().getPath().endsWith(".png")
                        ? PNG
                        : document.getBytes(UTF_8));
          }
        });
    server.start();
    return server;
  }
}
