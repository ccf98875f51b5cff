package io.chaintally.app.anvil;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.clickhouse.client.api.Client;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import com.google.common.io.Closer;
import com.microsoft.playwright.Page;
import io.chaintally.api.Network;
import io.chaintally.api.server.Access;
import io.chaintally.api.server.ApiSettings;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.pages.Visitor;
import io.chaintally.app.served.Contract;
import io.chaintally.app.testing.Indexer;
import io.chaintally.app.testing.OtherApi;
import io.chaintally.app.testing.Packages;
import io.chaintally.app.testing.Stack;
import io.chaintally.contracts.Compilers;
import io.chaintally.contracts.ContractStore;
import io.chaintally.contracts.Solc;
import io.chaintally.contracts.Spool;
import io.chaintally.contracts.Verifier;
import io.chaintally.sink.KeptTables;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.web3j.crypto.Hash;

/** The real compiler against a real node. Every answer of our routes is held to the document. */
@Tag("full")
class VerifiedContractsTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static final String SENDER = "0x" + "5e".repeat(20);
  private static final Path SOURCES =
      Packages.ROOT.resolve("app/src/test/resources/anvil/verified");
  // As the EIPs print them.
  private static final String IMPLEMENTATION =
      "360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc";
  private static final String BEACON =
      "a3f0ad74e5423aebfd80d3ef4346578335a9a72aeaee59ff6cb3582b35133d50";
  private static final String PROXIABLE =
      "c5f16f0fcc639fa48a6947836d9850f504798523bf8c9a3a87d5876cf622bcf7";
  private static final String LINES =
      "[{\"item\":\"<b>tea</b> ü\",\"size\":[\"-3\",\"4\"]},{\"item\":\"\",\"size\":[\"0\",\"32767\"]}]";

  @RegisterExtension static final Visitor VISITOR = new Visitor();

  private static final Closer STARTED = Closer.create();
  private static final AtomicInteger COPIES = new AtomicInteger(0x1000);
  private static JsonNode builds;
  private static String version;
  private static Compilers compilers;
  private static Client writer;
  private static Anvil node;
  private static Indexer indexer;
  private static Network network;
  private static OtherApi api;
  private static Contract document;
  private static String fees;
  private static String shop;

  @BeforeAll
  static void verifyTheShop(@TempDir Path folder) throws Exception {
    builds = JSON.readTree(Packages.node("builds.js", SOURCES.toString()));
    version = builds.get("version").asText();
    Files.createSymbolicLink(
        folder.resolve("soljson-v%s.js".formatted(version)),
        Packages.npm().resolve("node_modules/solc/soljson.js"));
    compilers = new Compilers(folder, null);
    node = new Anvil(Scenario.GENESIS);
    STARTED.register(node::close);
    node.ask("anvil_setBalance", SENDER, "0x" + "f".repeat(20));
    NetworkPlan plan = Indexer.of(node.url()).plan();
    indexer = new Indexer(plan);
    STARTED.register(indexer::close);
    network = plan.served();
    writer = Stack.platform().services().writer().connect();
    STARTED.register(writer::close);
    api = serve(new Solc("node", Duration.ofMinutes(2), 1024));
    document = new Contract(send(api.url() + "/openapi.json", null).body());

    fees = deploy("shop", "Fees");
    shop = deploy("shop", "Shop", "15");
    catchUp();
    // As Foundry does it: linked after the compile, and sent with the address as a setting.
    ObjectNode input = input("shop");
    input.withObject("/settings/libraries/src~1Fees.sol").put("Fees", fees);
    input.withObject("/sources/src~1Decoy.sol").put("content", "contract Decoy {}");
    assertThat(
            byEtherscan(
                shop, "solidity-standard-json-input", input.toString(), "src/Shop.sol:Shop"))
        .isEqualTo("Pass - Verified");
  }

  @AfterAll
  static void stop() throws IOException {
    STARTED.close();
  }

  @Test
  void aFullMatchTellsItsValuesAndKeepsOnlyItsOwnFiles() throws Exception {
    JsonNode verified = contract(shop).get("verified");

    assertThat(verified.get("match").asText()).isEqualTo("full");
    assertThat(verified.get("abi")).isEqualTo(builds.at("/shop/contracts/Shop/abi"));
    assertThat(verified.at("/libraries/src~1Fees.sol:Fees").asText()).isEqualTo(fees);
    assertThat(verified.get("immutables")).map(JsonNode::asText).containsExactly("0x" + word("15"));
    assertThat(verified.get("constructorArguments").asText()).isEqualTo("0x" + word("15"));
    assertThat(get("/contracts/{address}/input", shop).get("sources"))
        .isEqualTo(input("shop").get("sources"));
    assertThat(get("/contracts/{address}/source", shop).at("/data/content").asText())
        .isEqualTo(Files.readString(SOURCES.resolve("Shop.sol")));
    assertThat(submit(api, shop, "", "").statusCode()).isEqualTo(409);
    assertThat(byEtherscan(shop, "solidity-single-file", "a", "A"))
        .isEqualTo("Contract source code already verified");
  }

  @Test
  void etherscansActionsServeIt() throws Exception {
    JsonNode source = etherscan("action=getsourcecode&address=" + shop, null).get(0);
    String braced = source.get("SourceCode").asText();

    assertThat(JSON.readTree(braced.substring(1, braced.length() - 1)).get("sources"))
        .isEqualTo(input("shop").get("sources"));
    assertThat(
            Stream.of(
                "ContractName",
                "CompilerVersion",
                "OptimizationUsed",
                "Runs",
                "EVMVersion",
                "LicenseType"))
        .map(name -> source.get(name).asText())
        .containsExactly("Shop", "v" + version, "1", "300", "cancun", "MIT");
    assertThat(JSON.readTree(etherscan("action=getabi&address=" + shop, null).asText()))
        .isEqualTo(builds.at("/shop/contracts/Shop/abi"));
    assertThat(etherscan("action=getabi&address=" + SENDER, null).asText())
        .isEqualTo("Contract source code not verified");
    assertThat(
            etherscan("action=getsourcecode&address=" + SENDER, null)
                .at("/0/SourceCode")
                .asText("?"))
        .isEmpty();
    assertThat(byEtherscan(SENDER, "solidity-single-file", "a", "A"))
        .startsWith("Unable to locate ContractCode at");
  }

  @Test
  void onlyAFullMatchReplacesAPartialOne() throws Exception {
    String copy = copyOf(node.ask("eth_getCode", shop, "latest").asText());
    String reworded = input("shop").toString().replace("Zoë's", "An audited");

    assertThat(verify(copy, "", reworded).get("match").asText()).isEqualTo("partial");
    assertThat(verify(copy, "", reworded.replace("audited", "other")).get("state").asText())
        .isEqualTo("unchanged");
    assertThat(get("/contracts/{address}/source", copy).toString()).contains("An audited");
    assertThat(verify(copy, "", input("shop").toString()).get("match").asText()).isEqualTo("full");
    assertThat(get("/contracts/{address}/source", copy).toString()).contains("Zoë's");
  }

  @Test
  void aForgedHashHidesNoDifferenceAndMakesNoFullMatch() throws Exception {
    String honest = code("small", "Forger", "deployedBytecode");
    String hiding = copyOf(honest.replace("aa".repeat(32), "5b".repeat(32)));
    String bare = copyOf(code("bare", "Forger", "deployedBytecode"));

    assertThat(honest).contains("a2646970667358221220" + "aa".repeat(32));
    assertThat(verify(hiding, "", input("small").toString()).get("reason").asText())
        .contains("not the deployed code");
    assertThat(verify(bare, "", input("bare").toString()).get("match").asText())
        .isEqualTo("partial");
  }

  @Test
  void aLibraryIsVerifiedAndAnInterfaceIsNot() throws Exception {
    assertThat(verify(fees, "&contract=Nothing", input("shop").toString()).get("reason").asText())
        .contains("An interface");
    assertThat(verify(fees, "&contract=Fees", input("shop").toString()).get("match").asText())
        .isEqualTo("full");
  }

  @Test
  void otherCodeAtTheAddressHasNoMark() throws Exception {
    String beacon = deploy("small", "Beacon", "0");
    assertThat(
            byEtherscan(
                beacon,
                "solidity-single-file",
                Files.readString(SOURCES.resolve("Small.sol")),
                "Small.sol:Beacon"))
        .isEqualTo("Pass - Verified");
    assertThat(contract(beacon).at("/verified/match").asText()).isEqualTo("full");

    node.reorganise(List.of(List.of(Tx.create(SENDER, code("small", "Forger", "bytecode")))));

    assertThat(contract(beacon).get("verified").isNull()).isTrue();
    assertThat(etherscan("action=getabi&address=" + beacon, null).asText())
        .endsWith("not verified");
  }

  @Test
  void theCompilerReadsNoFile() throws Exception {
    String copy = copyOf("0x6001");
    String file = SOURCES.resolve("Fees.sol").toString();
    ObjectNode remapped = input("shop");
    remapped.withObject("/sources").remove("src/Fees.sol");
    remapped.withArray("/settings/remappings").add("src/Fees.sol=" + file);
    ObjectNode linked = input("shop");
    linked.withObject("/sources").putObject("src/Fees.sol").putArray("urls").add(file);

    assertThat(verify(copy, "", remapped.toString()).get("reason").asText())
        .contains("Fees.sol\" not found");
    assertThat(verify(copy, "", linked.toString()).get("reason").asText())
        .contains("\"urls\" are not read");
    assertThat(verify(copy, "", "{\"language\": ").get("reason").asText())
        .contains("JSON cannot be read");
  }

  @Test
  void sizeTimeAndMemoryAreLimited() throws Exception {
    String copy = copyOf("0x6001");
    String source = "contract A {}";

    assertThat(submit(api, copy, "", " ".repeat(Spool.MAX_BYTES + 1)).statusCode()).isEqualTo(413);
    assertThat(
            verify(serve(new Solc("node", Duration.ofMillis(1), 1024)), copy, "", source)
                .get("reason")
                .asText())
        .contains("took longer");
    String greedy = "contract A { uint[] a = [" + "1,".repeat(2_000_000) + "1]; }";
    assertThat(
            verify(serve(new Solc("node", Duration.ofMinutes(2), 128)), copy, "", greedy)
                .get("reason")
                .asText())
        .contains("more than this server's limit");
  }

  @Test
  void callsAndLogsAreDecodedThroughProxiesWithTheCodeOfTheirBlock() throws Exception {
    Map<String, String> standards =
        Map.of(
            deploy("small", "Proxy", IMPLEMENTATION, shop, "0"), "eip1967",
            deploy("small", "Proxy", PROXIABLE, shop, "0"), "eip1822",
            deploy("small", "Proxy", BEACON, deploy("small", "Beacon", shop), "1"),
                "eip1967-beacon");
    List<String> hashes = new ArrayList<>(List.of(buy(shop)));
    for (String proxy : standards.keySet()) {
      assertThat(contract(proxy).at("/proxy/standard").asText()).isEqualTo(standards.get(proxy));
      assertThat(contract(proxy).at("/proxy/verified/name").asText()).isEqualTo("Shop");
      hashes.add(buy(proxy));
      node.mine(Tx.call(SENDER, proxy, "point(address)", SENDER));
    }
    catchUp();

    for (String hash : hashes) {
      JsonNode call = get("/transactions/{hash}/call", hash).at("/data/decoded");
      JsonNode log = get("/transactions/{hash}/logs/decoded", hash).at("/data/0/decoded");
      assertThat(call.path("signature").asText()).isEqualTo("buy((string,int16[2])[],bytes4)");
      assertThat(call.findValues("value"))
          .map(JsonNode::toString)
          .containsExactly(LINES, "\"0x01020304\"");
      assertThat(log.path("abiOf").asText()).isEqualTo(shop);
      assertThat(log.findValues("value"))
          .map(value -> value.isTextual() ? value.asText() : value.toString())
          .containsExactly(SENDER, Hash.sha3String("<b>tea</b> ü"), LINES, "42");
    }
    assertThat(get("/logs/decoded", "").at("/data/0/decoded/name").asText()).isEqualTo("Sold");
  }

  @Test
  void aBackupBringsASourceBack() throws Exception {
    JsonNode before = get("/contracts/{address}/input", shop);
    KeptTables kept = new KeptTables(writer);
    ByteArrayOutputStream backup = new ByteArrayOutputStream();
    assertThat(kept.inUse()).contains("_contracts");
    kept.export("_contracts", backup);

    writer.queryAll("DELETE FROM kept._contracts WHERE address = '%s'".formatted(shop));
    assertThat(contract(shop).get("verified").isNull()).isTrue();

    assertThat(kept.merge("_contracts", new ByteArrayInputStream(backup.toByteArray())))
        .isEqualTo(new KeptTables.Merged(1, 0));
    assertThat(get("/contracts/{address}/input", shop)).isEqualTo(before);
  }

  @Test
  void aVisitorVerifiesAndReadsHostileTextAsText() throws Exception {
    String address = copyOf(code("small", "Beacon", "deployedBytecode"));
    String hash = buy(shop);
    catchUp();
    String pages = "/" + network.name();
    Page page = VISITOR.page();
    VISITOR.use(api.url());

    VISITOR.open(pages + "/addresses/" + address + "/contract");
    page.getByLabel("Compiler").fill(version);
    page.getByLabel("EVM version").fill("cancun");
    page.getByLabel("Or its text").fill("{}");
    page.locator("form.verify button").click();
    assertThat(page.locator("form.verify [role=alert]")).containsText("not standard JSON");
    page.getByLabel("Or its text")
        .fill(Files.readString(SOURCES.resolve("Small.sol")) + "// </pre><img src=x>\u200b");
    page.locator("form.verify button").click();
    assertThat(page.getByText("partial match")).isVisible();
    assertThat(page.locator("[aria-label=Source] code"))
        .containsText("// </pre><img src=x><U+200B>");

    VISITOR.open(pages + "/tx/" + hash);
    assertThat(page.locator("dt:text-is('lines') + dd")).hasText(new String[] {LINES, LINES});
  }

  private static OtherApi serve(Solc solc) {
    Verifier verifier = new Verifier(compilers, solc, 1, new ContractStore(writer));
    STARTED.register(verifier::close);
    OtherApi served =
        new OtherApi(
            Stack.platform().services().reader().connect(),
            ApiSettings.DEFAULT.with(Access.PRIVATE).with(verifier),
            network);
    STARTED.register(served::close);
    return served;
  }

  private static void catchUp() {
    indexer.awaitBlock(node.height(), node.hash(node.height()));
  }

  private static ObjectNode input(String build) {
    return builds.get(build).get("input").deepCopy();
  }

  private static String code(String build, String name, String kind) {
    return "0x" + builds.at("/%s/contracts/%s/evm/%s/object".formatted(build, name, kind)).asText();
  }

  private static String word(String hex) {
    return Strings.padStart(hex.replace("0x", ""), 64, '0');
  }

  private static String deploy(String build, String name, String... arguments) {
    String linked =
        Pattern.compile("__\\$.{34}\\$__")
            .matcher(code(build, name, "bytecode"))
            .replaceAll(place -> fees.substring(2));
    String data =
        linked
            + Stream.of(arguments).map(VerifiedContractsTest::word).collect(Collectors.joining());
    return node.mine(Tx.create(SENDER, data)).get(0).get("contractAddress").asText();
  }

  private static String copyOf(String code) {
    String address = "0x%040x".formatted(COPIES.incrementAndGet());
    node.ask("anvil_setCode", address, code);
    return address;
  }

  private static String buy(String at) {
    return node.mine(new Tx(SENDER, at, builds.get("buy").asText(), 0, false))
        .get(0)
        .get("transactionHash")
        .asText();
  }

  private static JsonNode contract(String address) throws Exception {
    return get("/contracts/{address}", address).get("data");
  }

  private static JsonNode get(String route, String value) throws Exception {
    return get(api, route, value);
  }

  private static JsonNode get(OtherApi server, String route, String value) throws Exception {
    HttpResponse<String> reply = ask(server, route, value, "", null);
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    return JSON.readTree(reply.body());
  }

  private static HttpResponse<String> submit(
      OtherApi server, String address, String options, String source) throws Exception {
    return ask(
        server, "/contracts/{address}/verify", address, "?compiler=" + version + options, source);
  }

  private static JsonNode verify(String address, String options, String source) throws Exception {
    return verify(api, address, options, source);
  }

  private static JsonNode verify(OtherApi server, String address, String options, String source)
      throws Exception {
    HttpResponse<String> reply = submit(server, address, options, source);
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    String id = JSON.readTree(reply.body()).at("/data/id").asText();
    return await()
        .atMost(Duration.ofMinutes(3))
        .until(
            () -> get(server, "/verifications/{verification}", id).get("data"),
            verification -> !verification.get("state").asText().equals("pending"));
  }

  private static HttpResponse<String> ask(
      OtherApi server, String route, String value, String query, @Nullable String body)
      throws Exception {
    String path = "/api/v1/" + network.name() + route.replaceFirst("\\{\\w+}", value);
    HttpResponse<String> reply = send(server.url() + path + query, body);
    if (reply.statusCode() != 413) {
      document.check(
          document.paths().get("/api/v1/{network}" + route).get(body == null ? "get" : "post"),
          reply);
    }
    return reply;
  }

  /** As Hardhat sends it: the action in the query, and the rest in a form. */
  private static String byEtherscan(String address, String format, String source, String name)
      throws Exception {
    String form =
        Map.of(
                "contractaddress",
                address,
                "sourceCode",
                source,
                "codeformat",
                format,
                "contractname",
                name,
                "compilerversion",
                "v" + version,
                "evmversion",
                "cancun",
                "constructorArguments",
                "")
            .entrySet()
            .stream()
            .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
            .collect(Collectors.joining("&"));
    String guid = etherscan("action=verifysourcecode", form).asText();
    return guid.contains(" ")
        ? guid
        : await()
            .atMost(Duration.ofMinutes(3))
            .until(
                () -> etherscan("action=checkverifystatus&guid=" + guid, null).asText(),
                result -> !result.equals("Pending in queue"));
  }

  private static JsonNode etherscan(String query, @Nullable String form) throws Exception {
    return JSON.readTree(send(api.url() + "/api?module=contract&apikey=any&" + query, form).body())
        .required("result");
  }

  private static HttpResponse<String> send(String url, @Nullable String body) throws Exception {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url));
    if (body != null) {
      request
          .header("Content-Type", "application/x-www-form-urlencoded")
          .POST(HttpRequest.BodyPublishers.ofString(body));
    }
    return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
