package io.chaintally.app.served;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import io.chaintally.api.server.ApiSettings;
import io.chaintally.app.nft.NftJob;
import io.chaintally.app.testing.AlgorandSetup;
import io.chaintally.app.testing.EventStream;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.KeptData;
import io.chaintally.app.testing.ListedProgramme;
import io.chaintally.ingest.algorand.AlgorandSettings;
import io.chaintally.ingest.evm.nft.NftSettings;
import io.chaintally.ingest.evm.nft.Wire;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.simnode.algorand.AlgorandChain;
import io.chaintally.simnode.algorand.AlgorandConfig;
import io.chaintally.simnode.algorand.AlgorandNode;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.TokenKind;
import io.chaintally.simnode.evm.Transfer;
import io.swagger.v3.parser.OpenAPIV3Parser;
import io.swagger.v3.parser.core.models.SwaggerParseResult;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.text.StringSubstitutor;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the server to its own document. A new route is covered without a line here. */
class OpenApiTest {
  private static final String EVENTS = "/api/v1/{network}/events";
  private static final String PAGE = "(GET|POST) /((docs|assets|\\{network})(/.*)?)?";
  private static final EvmChain CHAIN = new EvmChain(ChainConfig.small(72));
  private static final AlgorandChain ALGORAND = new AlgorandChain(AlgorandConfig.small(72));
  private static final Map<String, String> EVM_SAMPLES = new HashMap<>();
  private static final Map<String, String> ALGORAND_SAMPLES = new HashMap<>();
  private static EvmNode node;
  private static AlgorandNode algod;
  private static Indexer evm;
  private static Indexer algorand;
  private static String text;
  private static Contract contract;

  @BeforeAll
  static void index() throws Exception {
    CHAIN.mine(80);
    ALGORAND.mine(40);
    node = EvmNode.start(CHAIN);
    algod = AlgorandNode.blockServer(ALGORAND);
    RpcClient rpc = new RpcClient(List.of(new Provider(node.url().toString())), null);
    NftSettings inline =
        new NftSettings(
            false,
            List.of(),
            List.of(),
            1000,
            1,
            1 << 20,
            Duration.ofMillis(300),
            NftSettings.FIRST_RETRY,
            NftSettings.TIMEOUT);
    NftJob artwork = new NftJob(rpc, inline, Wire.SYSTEM);
    evm = new Indexer(Indexer.of(node.url()).genesis(CHAIN.genesisJson()).plan().withNfts(artwork));
    algorand = new AlgorandSetup(1).start(AlgorandSettings.of(algod.url()));
    evm.awaitBlock(CHAIN.height(), CHAIN.head().hash());
    AlgorandSetup.awaitRound(algorand, 40);
    evm.awaitUntil(() -> get(evm, "/health/ready").statusCode() == 200);
    text = get(evm, "/openapi.json").body();
    contract = new Contract(text);

    String token = CHAIN.head().tokens(TokenKind.ERC20).get(0).address();
    EVM_SAMPLES.put("network", evm.network());
    EVM_SAMPLES.put("token", token);
    Transfer move =
        LongStream.range(0, 78)
            .mapToObj(height -> CHAIN.at(height).itemMoves())
            .flatMap(List::stream)
            .filter(each -> !each.to().matches("0x0+"))
            .reduce((earlier, later) -> later)
            .orElseThrow();
    List<String> item = Splitter.on(':').splitToList(move.token());
    EVM_SAMPLES.putAll(Map.of("contract", item.get(0), "id", item.get(1), "address", move.to()));
    EVM_SAMPLES.putAll(Map.of("height", "30", "block", "30", "q", "30"));
    EVM_SAMPLES.putAll(Map.of("module", "proxy", "action", "eth_blockNumber"));
    EVM_SAMPLES.put("hash", move.transactionHash());
    EVM_SAMPLES.putAll(Map.of("asset", "documented", "currency", "usd"));
    KeptData.storePrice("DOCUMENTED/USD", "2026-01-01", "1.5");
    EVM_SAMPLES.put("programme", "documented");
    ListedProgramme.publish(
        "documented", "referrals: {level1: 10%}", List.of(move.to(), "referred"));
    ALGORAND_SAMPLES.putAll(EVM_SAMPLES);
    ALGORAND_SAMPLES.putAll(Map.of("network", algorand.network(), "token", "native"));
    ALGORAND_SAMPLES.put("address", ALGORAND.truth().proposer(40));
    String metadata = "/nfts/%s/items/%s/metadata".formatted(item.get(0), item.get(1));
    evm.awaitUntil(() -> evm.get(metadata).at("/data/hasImage").asBoolean());
  }

  @AfterAll
  static void stop() {
    evm.close();
    algorand.close();
    node.close();
    algod.close();
    ALGORAND.close();
  }

  static Stream<String> paths() {
    // Only a Hathor network has its explorer's routes, which HathorTest holds to the document.
    // FaucetTest does the same for a faucet's.
    return contract
        .paths()
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(p -> !p.equals(EVENTS) && !p.contains("/hathor/") && !p.contains("/faucet"));
  }

  @Test
  void anIndependentParserFindsNoFault() {
    SwaggerParseResult parsed = new OpenAPIV3Parser().readContents(text);

    assertThat(parsed.getMessages()).isEmpty();
    assertThat(parsed.getOpenAPI().getPaths()).containsKey(EVENTS);
    assertThat(contract.paths().findValuesAsText("operationId")).doesNotHaveDuplicates();
  }

  @Test
  void theServerHasTheDescribedRoutesAndElseOnlyPages() {
    List<String> described = new ArrayList<>();
    for (Map.Entry<String, JsonNode> path : contract.paths().properties()) {
      path.getValue()
          .fieldNames()
          .forEachRemaining(
              verb -> described.add(verb.toUpperCase(Locale.ROOT) + " " + path.getKey()));
    }
    try (Served api = Served.of(evm.network(), ApiSettings.DEFAULT)) {
      assertThat(api.api().server().registered())
          .filteredOn(route -> !route.startsWith("HEAD ") && !route.matches(PAGE))
          .containsExactlyInAnyOrderElementsOf(described);
    }
  }

  @ParameterizedTest
  @MethodSource("paths")
  void realAnswersMatchTheirSchemas(String path) throws IOException {
    JsonNode operation = contract.paths().get(path).get("get");
    List<HttpResponse<String>> replies =
        List.of(
            get(evm, fill(path, operation, EVM_SAMPLES)),
            get(algorand, fill(path, operation, ALGORAND_SAMPLES)));
    for (HttpResponse<String> reply : replies) {
      contract.check(operation, reply);
    }
    if (path.matches(".*/(inputs|outputs|availability)")) {
      // Neither chain has them. Their own tests hold their answers to the document.
      assertThat(replies).noneMatch(reply -> reply.statusCode() == 200);
      return;
    }
    assertThat(replies)
        .as(
            "a success that is not empty, among %s",
            replies.stream().map(HttpResponse::body).toList())
        .anyMatch(reply -> reply.statusCode() == 200 && !reply.body().contains("{\"data\":[]"));
  }

  @ParameterizedTest
  @MethodSource("paths")
  void aBadNumberOrChoiceIsRefusedByName(String path) throws IOException {
    JsonNode operation = contract.paths().get(path).get("get");
    boolean ofStake = path.contains("/stake");
    for (JsonNode parameter : operation.get("parameters")) {
      JsonNode schema = parameter.get("schema");
      if (path.startsWith("/api/v1/")
          && (schema.has("enum") || !schema.get("type").asText().equals("string"))) {
        String name = parameter.get("name").asText();
        Map<String, String> samples = new HashMap<>(ofStake ? ALGORAND_SAMPLES : EVM_SAMPLES);
        samples.put(name, "nonsense");
        HttpResponse<String> reply =
            get(ofStake ? algorand : evm, fill(path, operation, samples, name));

        assertThat(reply.body()).as(reply.toString()).contains("400", "parameter " + name + " ");
        contract.check(operation, reply);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "/api/v1/{network}/tokens/{token}/export, format=jsonl",
    "/api, module=account&action=txlist&address={address}",
    "/api, module=account&action=balance&address={address}",
    "/api, module=account&action=unheard",
    "/api, module=proxy&action=eth_getTransactionByHash&txhash={hash}"
  })
  void otherShapesMatchByGetAndByPost(String path, String query) throws IOException {
    String url =
        StringSubstitutor.replace(evm.apiUrl() + path + "?" + query, EVM_SAMPLES, "{", "}");
    for (String verb : List.of("get", "post")) {
      String body =
          verb.equals("post") && path.endsWith("/export") ? EVM_SAMPLES.get("address") : "";
      HttpResponse<String> reply =
          Served.send(
              Served.request(url)
                  .method(
                      verb.toUpperCase(Locale.ROOT), HttpRequest.BodyPublishers.ofString(body)));

      assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
      contract.check(contract.paths().get(path).get(verb), reply);
    }
  }

  @Test
  void eventsOfEveryKindMatch() throws IOException {
    JsonNode schema = contract.paths().get(EVENTS).findValue("x-itemSchema");
    String url = evm.apiUrl() + "/api/v1/" + evm.network() + "/events?token=native";
    List<EventStream.Event> events = new ArrayList<>();
    try (EventStream stream = new EventStream(url);
        EventStream lost = new EventStream(url + "&after=9-9")) {
      events.add(lost.next());
      CHAIN.reorganise(1, 2);
      events.addAll(stream.untilBlock(CHAIN.head().hash()));
    }
    Set<String> kinds = new HashSet<>();
    for (EventStream.Event event : events) {
      contract.check(schema, event.data(), event.name());
      kinds.add(event.name());
    }
    assertThat(kinds).containsExactlyInAnyOrder("ready", "reset", "block", "reorg", "change");
  }

  @Test
  void thePageHasItsFilesAndMayAskNoOtherHost() {
    HttpResponse<String> page = get(evm, "/docs");

    assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
        .startsWith("default-src 'self';");
    assertThat(Pattern.compile("\"(/docs/[^\"]+)\"").matcher(page.body()).results())
        .hasSize(3)
        .allMatch(file -> get(evm, file.group(1)).statusCode() == 200);
  }

  /** With the parameters that are required, and those that are named. */
  private static String fill(
      String path, JsonNode operation, Map<String, String> samples, String... also) {
    List<String> query = new ArrayList<>();
    String url = path;
    for (JsonNode parameter : operation.get("parameters")) {
      String name = parameter.get("name").asText();
      if (parameter.get("required").asBoolean() || List.of(also).contains(name)) {
        assertThat(samples).containsKey(name);
        url = url.replace("{" + name + "}", samples.get(name));
        if (parameter.get("in").asText().equals("query")) {
          query.add(name + "=" + samples.get(name));
        }
      }
    }
    return query.isEmpty() ? url : url + "?" + String.join("&", query);
  }

  private static HttpResponse<String> get(Indexer indexer, String path) {
    return Served.send(Served.request(indexer.apiUrl() + path));
  }
}
