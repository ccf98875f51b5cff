package io.chaintally.ingest.evm.nft;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.chaintally.avro.NftAttribute;
import io.chaintally.avro.NftContent;
import io.chaintally.avro.NftImage;
import io.chaintally.avro.NftMetadata;
import io.chaintally.avro.NftState;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.simnode.Faults;
import io.chaintally.simnode.Json;
import io.chaintally.simnode.JsonRpcServer;
import io.chaintally.simnode.RpcCall;
import io.chaintally.simnode.RpcError;
import io.chaintally.simnode.RpcHandler;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.web3j.abi.FunctionEncoder;
import org.web3j.abi.datatypes.Utf8String;

class MetadataReaderTest {
  private static final String CID = "Qm" + "a".repeat(44);
  private static final String OWL = "{\"name\": \"Owl\"}";
  private static final String NOT_PUBLIC = "The host's address is not public.";
  private static final byte[] PNG = HexFormat.of().parseHex("89504e470d0a1a0a00ff80");
  private static final int IMAGE_BYTES = 4096;
  private static final AtomicReference<Supplier<String>> RESULT = new AtomicReference<>(() -> "0x");
  private static final List<String> CALLS = new CopyOnWriteArrayList<>();
  private static final JsonRpcServer NODE = new JsonRpcServer(new Contract(), new Faults(1), 0);
  private static final RpcClient RPC =
      new RpcClient(List.of(new Provider(NODE.url().toString())), null);

  private final FakeInternet internet = new FakeInternet();
  private MetadataReader reader = reader(true, Duration.ofSeconds(20));

  private static final class Contract implements RpcHandler {
    @Override
    public byte[] answer(RpcCall call) {
      CALLS.add(call.param(0).get("data").asText());
      return Json.bytes(requireNonNull(RESULT.get()).get());
    }

    @Override
    public int batchLimit() {
      return 1;
    }
  }

  MetadataReaderTest() throws IOException {
    internet.names.put("gateway.test", () -> List.of("10.0.0.5"));
    internet.names.put("inside.test", () -> List.of("192.168.1.1"));
  }

  @AfterEach
  void stop() {
    reader.close();
    internet.close();
  }

  @AfterAll
  static void stopNode() {
    RPC.close();
    NODE.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "data:application/json;base64,eyJuYW1lIjogIjEwMCUgw5ZsIn0=",
        "DATA:application/json;charset=utf-8;BASE64,eyJuYW1lIjogIjEwMCUgw5ZsIn0",
        "data:application/json,%7B%22name%22%3A%22100%25%20%C3%96l%22%7D",
        "data:application/json;utf8,{\"name\": \"100% Öl\",}",
        " {\"name\": \"100% Öl\"}\n"
      })
  void readsInlineDocumentsWithoutAskingAnyone(String uri) throws Exception {
    assertThat(content(read(uri)).getName()).isEqualTo("100% Öl");
    assertThat(internet.connections).isEmpty();
  }

  @Test
  void holdsBackWhatIsOutsideUnlessAllowed() throws Exception {
    reader = reader(false, Duration.ofSeconds(20));
    NftMetadata held = read("ipfs://" + CID);
    NftMetadata half = read("{\"name\": \"Owl\", \"image\": \"http://art.test/1.png\"}");

    assertThat(List.of(held, half))
        .extracting(
            NftMetadata::getState, NftMetadata::getNeedsOutside, NftMetadata::getNextAttemptAt)
        .containsExactly(tuple(NftState.pending, true, null), tuple(NftState.fetched, true, null));
    assertThat(held.getError()).contains("--nft-metadata all");
    assertThat(content(half).getImage()).isEqualTo("http://art.test/1.png");
    assertThat(internet.connections).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ipfs://", "ipfs://ipfs/", "IPFS://", "/ipfs/", ""})
  void asksTheOperatorsLocalGatewayWithItsLogin(String prefix) throws Exception {
    internet.serve("/ipfs/" + CID + "/an%20owl.json", OWL);

    assertThat(content(read(prefix + CID + "/an owl.json?format=car#top")).getName())
        .isEqualTo("Owl");
    assertThat(internet.asked())
        .containsExactly("gateway.test:8080/ipfs/" + CID + "/an%20owl.json?key=secret");
    assertThat(internet.requests.get(0).getRequestHeaders().getFirst("Authorization"))
        .isEqualTo("Basic bWU6cHc=");
  }

  @Test
  void takesTheNextGatewayAtEachAttempt() throws Exception {
    String id = "A_-" + "b".repeat(40);
    internet.serve("/second/" + id, OWL);
    NftMetadata first = read("ar://" + id);

    assertThat(first.getError()).isEqualTo("The gateway answered HTTP 404.");
    assertThat(reader.attempt(first).getState()).isEqualTo(NftState.fetched);
    assertThat(internet.asked()).containsExactly("one.test/" + id, "two.test/second/" + id);
  }

  @Test
  void fillsInTheIdAsErc1155Shows() throws Exception {
    String id = "000000000000000000000000000000000000000000000000000000000004cce0";
    internet.serve(
        "/" + id + ".json",
        "{\"image\": \"http://art.test/{id}.png\", \"properties\": {\"a\": 1, \"b\": {\"value\": \"{id}\"}}}");
    internet.serve("/" + id + ".png", PNG);
    giveUri("http://art.test/{id}.json");
    NftMetadata item = reader.attempt(item("erc1155"));

    assertThat(CALLS).last().isEqualTo("0x0e89341c" + id);
    assertThat(item.getUri()).isEqualTo("http://art.test/" + id + ".json");
    assertThat(item.getImageCopy()).isEqualTo(new NftImage("image/png", ByteBuffer.wrap(PNG)));
    assertThat(content(item).getAttributes())
        .containsExactly(new NftAttribute("a", "1"), new NftAttribute("b", id));
  }

  @Test
  void takesAnImageInPlaceOfADocumentAndCopiesNoLargeOne() throws Exception {
    internet.serve("/small", PNG);
    internet.serve("/large", Arrays.copyOf(PNG, Document.MAX_BYTES + 100));
    NftMetadata large = read("http://art.test/large");

    assertThat(read("http://art.test/small").getImageCopy()).isNotNull();
    assertThat(large.getState()).isEqualTo(NftState.fetched);
    assertThat(large.getError()).endsWith("larger than 4 KiB.");
    assertThat(content(large).getImage()).isEqualTo("http://art.test/large");
    assertThat(content(large).getImageHash()).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "<svg xmlns='x'/>|image/svg+xml",
        "data:text/html,<?xml version='1.0'?><!-- a --> <!DOCTYPE svg PUBLIC 'x'><svg >|image/svg+xml",
        "data:image/png,GIF89a..|image/gif",
        "data:,RIFF1234WEBP|image/webp",
        "data:image/svg+xml,<html><svg ></html>|",
        "javascript:alert(1)|"
      })
  void knowsAnImageByItsBytes(String image, @Nullable String type) throws Exception {
    NftMetadata item = read("{\"image\": \"" + image + "\"}");

    assertThat(Optional.ofNullable(item.getImageCopy()).map(NftImage::getType))
        .isEqualTo(Optional.ofNullable(type));
    assertThat(content(item).getImage()).isEqualTo(image.startsWith("data:image/") ? image : null);
  }

  @Test
  void cutsTextAndKeepsNumbersExact() throws Exception {
    String traits =
        "{\"trait_type\": \"Big\", \"value\": 12345678901234567890.10}, {\"value\": null}, "
            + "{\"value\": true}, ".repeat(500);
    NftContent content =
        content(
            read(
                "{\"name\": \"%s\", \"description\": [1], \"attributes\": [%s]}"
                    .formatted("🦉".repeat(300), traits)));

    assertThat(content.getName()).isEqualTo("🦉".repeat(256));
    assertThat(content.getDescription()).isNull();
    String wordy = ("\"" + "x".repeat(300) + "\",").repeat(100);
    assertThat(content(read("{\"attributes\": [" + wordy + "]}")).getAttributes()).hasSize(64);
    assertThat(content.getAttributes())
        .hasSize(200)
        .startsWith(
            new NftAttribute("Big", "12345678901234567890.10"), new NftAttribute("", "true"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "inside.test",
        "127.0.0.1",
        "127.1",
        "2130706433",
        "0.0.0.0",
        "10.1.2.3:8123",
        "172.31.0.1",
        "100.64.0.1",
        "169.254.1.1",
        "art.test@192.168.0.1",
        "[::1]",
        "[::]",
        "[fe80::1]",
        "[fd00::1]",
        "[ff02::1]",
        "[::ffff:127.0.0.1]",
        "[::ffff:a00:1]",
        "[::10.0.0.1]",
        "[64:ff9b::10.0.0.1]",
        "[64:ff9b:1::1]",
        "[2002:a00:1::]",
        "[2001:0:1::1]",
        "[2600::5efe:10.0.0.1]"
      })
  void refusesAnAddressThatIsNotPublic(String host) throws Exception {
    String url = "http://" + host + "/secret";
    internet.serve("/secret", OWL);
    internet.redirect("/hop", url);
    NftMetadata direct = read(url);

    assertThat(direct.getState()).isEqualTo(NftState.permanent);
    assertThat(direct.getError()).isEqualTo(NOT_PUBLIC);
    assertThat(read("http://art.test/hop").getError()).isEqualTo(NOT_PUBLIC);
    assertThat(read("{\"image\": \"" + url + "\"}").getError()).endsWith(NOT_PUBLIC);
    assertThat(internet.connections).containsExactly(FakeInternet.PUBLIC);
  }

  @Test
  void checksEachConnectionWhateverTheNameHadBefore() throws Exception {
    Iterator<List<String>> answers =
        List.of(List.of("10.0.0.1", FakeInternet.PUBLIC), List.of("127.0.0.1")).iterator();
    internet.names.put("shifty.test", answers::next);
    internet.redirect("/first", "http://shifty.test:8123/second");

    assertThat(read("http://shifty.test/first").getError()).isEqualTo(NOT_PUBLIC);
    assertThat(internet.connections).containsExactly(FakeInternet.PUBLIC);
  }

  @Test
  void usesNoProxyOfTheEnvironment() throws Exception {
    List<URI> consulted = new CopyOnWriteArrayList<>();
    ProxySelector before = ProxySelector.getDefault();
    ProxySelector.setDefault(
        new ProxySelector() {
          @Override
          public List<Proxy> select(URI uri) {
            consulted.add(uri);
            return List.of(Proxy.NO_PROXY);
          }

          @Override
          public void connectFailed(URI uri, SocketAddress address, IOException error) {}
        });
    try {
      reader = reader(true, Duration.ofSeconds(20));
      internet.serve("/1", OWL);
      assertThat(read("http://art.test/1").getState()).isEqualTo(NftState.fetched);
    } finally {
      ProxySelector.setDefault(before);
    }
    assertThat(consulted)
        .noneMatch(
            uri ->
                "art.test".equals(uri.getHost()) || uri.getPort() == internet.address().getPort());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ipfs://$/../../api", "ipfs://$/%2e%2E/api", "ipfs://$/%252e%252e/api", "ipfs://$/..;/api",
            "ipfs://$/a%2f..%2f..",
        "ipfs://$/..\\..\\api", "ipfs://$/.\t./api", "ipfs://../api", "ipfs://$@inside.test/",
            "ar://../api",
        "http://gateway.test:8080/api", "file:///etc/hostname", "ftp://art.test/1",
            "http://art.test:25/", "data:nothing"
      })
  void refusesForGoodWithoutConnecting(String uri) throws Exception {
    assertThat(read(uri.replace("$", CID)).getState()).isEqualTo(NftState.permanent);
    assertThat(internet.connections).isEmpty();
  }

  @Test
  void aGatewayMayRedirectOnlyWithinTheContentOrToThePublic() throws Exception {
    String root = "/ipfs/" + CID;
    internet.serve(root + "/real", OWL);
    internet.serve("/api", OWL);
    internet.redirect(root + "/within", "real?format=car");
    internet.redirect(root + "/up", "../../api");
    internet.redirect(root + "/away", "http://art.test/api");

    assertThat(read(root + "/within").getError()).isNull();
    assertThat(read(root + "/up").getError()).isEqualTo(NOT_PUBLIC);
    assertThat(read(root + "/away").getError()).isNull();
    assertThat(internet.asked())
        .filteredOn(url -> !url.endsWith("?key=secret") || !url.contains(root))
        .containsExactly("art.test/api");
    assertThat(Iterables.getLast(internet.requests).getRequestHeaders().getFirst("Authorization"))
        .isNull();
  }

  @Test
  void limitsRedirectsSizeAndNesting() throws Exception {
    internet.redirect("/loop", "/loop");
    internet.on(
        "/endless",
        exchange -> {
          exchange.getResponseHeaders().add("Content-Encoding", "gzip");
          exchange.sendResponseHeaders(200, 0);
          OutputStream out = new GZIPOutputStream(exchange.getResponseBody(), true);
          while (!Thread.currentThread().isInterrupted()) {
            out.write(new byte[1 << 20]);
            out.flush();
          }
        });

    assertThat(read("http://art.test/loop").getError()).contains("more than 5 redirects");
    assertThat(internet.requests).hasSize(6);
    assertThat(read("http://art.test/endless").getError()).contains("larger than 2 MiB");
    assertThat(read("{\"a\": " + "[".repeat(10_000)).getError()).contains("nested too deeply");
  }

  @Test
  void givesUpOnAnAnswerThatOnlyDrips() throws Exception {
    reader = reader(true, Duration.ofMillis(200));
    internet.on(
        "/drip",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          while (!Thread.currentThread().isInterrupted()) {
            exchange.getResponseBody().write(' ');
            exchange.getResponseBody().flush();
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
          }
        });

    assertThat(read("http://art.test/drip").getError()).isEqualTo("The host took too long.");
  }

  @Test
  void backsOffThenGivesUpAndKeepsWhatItHad() throws Exception {
    internet.serve("/1", OWL);
    NftMetadata item = read("http://art.test/1");
    internet.answer("/1", 500, "Server", "down");
    item.setAttempts(0);

    for (long minutes : List.of(1, 4, 16, 64, 256, 1024, 1440)) {
      Instant before = Instant.now();
      item = reader.attempt(item);
      Instant next = Instant.parse(requireNonNull(item.getNextAttemptAt()));
      assertThat(item.getState()).isEqualTo(NftState.retryable);
      assertThat(next)
          .isBetween(before.plusSeconds(minutes * 47), Instant.now().plusSeconds(minutes * 73));
    }
    item = reader.attempt(item);
    assertThat(item.getState()).isEqualTo(NftState.permanent);
    assertThat(item.getNextAttemptAt()).isNull();
    assertThat(content(item).getName()).isEqualTo("Owl");
  }

  @Test
  void leavesADomainAloneAfterA429AndCountsNoAttempt() throws Exception {
    internet.answer("/1", 429, "Retry-After", "600");
    NftMetadata refused = read("http://a.art.test/1");
    NftMetadata spared = read("http://b.art.test/2");

    assertThat(internet.requests).hasSize(1);
    for (NftMetadata item : List.of(refused, spared)) {
      assertThat(item.getAttempts()).isZero();
      assertThat(Instant.parse(requireNonNull(item.getNextAttemptAt())))
          .isAfter(Instant.now().plusSeconds(300));
    }
  }

  @Test
  void triesThriceWhereTheContractGivesNoUri() throws Exception {
    List<Supplier<String>> results =
        List.of(
            () -> {
              throw RpcError.server("execution reverted");
            },
            () -> "0x",
            () -> "0x%064x%064x".formatted(32, Integer.MAX_VALUE));
    NftMetadata item = item("erc721");
    List<NftState> states = new ArrayList<>();
    for (Supplier<String> result : results) {
      RESULT.set(result);
      item = reader.attempt(item);
      states.add(item.getState());
      assertThat(item.getError()).startsWith("The contract has no URI");
    }
    assertThat(states).containsExactly(NftState.retryable, NftState.retryable, NftState.permanent);
  }

  private MetadataReader reader(boolean outside, Duration timeout) {
    NftSettings settings =
        new NftSettings(
            outside,
            List.of(Gateway.ipfs("http://me:pw@gateway.test:8080/?key=secret")),
            List.of(Gateway.arweave("http://one.test"), Gateway.arweave("http://two.test/second/")),
            1000,
            1000,
            IMAGE_BYTES,
            NftSettings.INTERVAL,
            NftSettings.FIRST_RETRY,
            timeout);
    return new MetadataReader(RPC, settings, internet.wire());
  }

  private NftMetadata read(String uri) throws InterruptedException {
    giveUri(uri);
    return reader.attempt(item("erc721"));
  }

  private static void giveUri(String uri) {
    RESULT.set(() -> "0x" + FunctionEncoder.encodeConstructor(List.of(new Utf8String(uri))));
  }

  private static NftMetadata item(String standard) {
    return NftMetadata.newBuilder()
        .setEpoch(0)
        .setSequence(1)
        .setRevision(1)
        .setContract("0x" + "1".repeat(40))
        .setItemId("314592")
        .setStandard(standard)
        .setState(NftState.pending)
        .build();
  }

  private static NftContent content(NftMetadata item) {
    return requireNonNull(item.getContent(), item.getError());
  }
}
