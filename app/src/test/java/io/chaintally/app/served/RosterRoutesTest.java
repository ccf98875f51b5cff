package io.chaintally.app.served;

import static org.assertj.core.api.Assertions.assertThat;

import com.clickhouse.client.api.Client;
import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.api.RosterRoutes;
import io.chaintally.api.SecretKey;
import io.chaintally.api.server.Access;
import io.chaintally.api.server.ApiSettings;
import io.chaintally.app.points.RosterDesks;
import io.chaintally.app.testing.KeptData;
import io.chaintally.app.testing.Stack;
import io.swagger.v3.parser.OpenAPIV3Parser;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RosterRoutesTest {
  private static final String KEY = "a-key-of-the-operator";
  private static final String BEARER = "Bearer " + KEY;
  private static final String DESCRIBED = "/api/v1/points/{programme}/roster/";
  private static final Client WRITER = Stack.platform().services().writer().connect();

  @TempDir static Path folder;
  private static Served api;
  private static String roster;
  private static Contract contract;

  @BeforeAll
  static void serve() throws IOException {
    var desks = RosterDesks.of(List.of(KeptData.programme(folder)), WRITER);
    api =
        Served.of(
            KeptData.NETWORK,
            ApiSettings.DEFAULT
                .with(Access.PRIVATE)
                .with(new RosterRoutes(new SecretKey(KEY), desks)));
    roster = DESCRIBED.replace("{programme}", folder.getFileName().toString());
    contract = new Contract(api.get("/openapi.json").body());
  }

  @AfterAll
  static void stop() {
    api.close();
    WRITER.close();
  }

  @Test
  void anEntryCountsFromItsArrivalAndCanBeSentAgain() throws IOException {
    Instant before = Instant.now();
    String body = "{\"address\": \"%s\"}".formatted(address(10));

    HttpResponse<String> reply = post("kyc", BEARER, body).join();

    assertThat(Instant.parse(data(reply).get("kycSince").asText())).isAfterOrEqualTo(before);
    assertThat(post("kyc", BEARER, body).join().body()).isEqualTo(reply.body());
    assertThat(reply.headers().allValues("Cache-Control")).containsExactly("no-store");
    contract.check(operation("kyc", "post"), reply);
    assertThat(new OpenAPIV3Parser().readContents(api.get("/openapi.json").body()).getMessages())
        .isEmpty();
  }

  @Test
  void ofReferrersThatArriveAtOnceOneIsTaken() throws IOException {
    List<HttpResponse<String>> replies =
        IntStream.rangeClosed(20, 26)
            .mapToObj(referrer -> post("referrals", BEARER, referral(20, referrer)))
            .toList()
            .stream()
            .map(CompletableFuture::join)
            .toList();

    assertThat(replies)
        .map(HttpResponse::statusCode)
        .containsExactlyInAnyOrder(200, 409, 409, 409, 409, 409, 409);
    assertThat(replies).map(HttpResponse::body).contains(standing(20).body());
    for (HttpResponse<String> reply : replies) {
      contract.check(operation("referrals", "post"), reply);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"Bearer", KEY, "Basic " + KEY, BEARER + "x", "Bearer a-key"})
  void onlyTheKeyOpensThem(String authorization) throws IOException {
    HttpResponse<String> reply = post("referrals", authorization, referral(30, 31)).join();

    assertThat(reply.statusCode()).isEqualTo(401);
    assertThat(reply.body()).doesNotContain(KEY);
    assertThat(api.get(roster + address(30)).statusCode()).isEqualTo(401);
    assertThat(data(standing(30)).get("referrer").isNull()).isTrue();
    contract.check(operation("referrals", "post"), reply);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "null",
        "{}",
        "{'address': '0x12'}",
        "{'address': '$', 'since': '2020-01-01'}",
        "{'address': '$', 'address': '$'}",
        "{'address': '$'} {'address': '$'}"
      })
  void aBodyIsTakenWholeOrNotAtAll(String body) throws IOException {
    String json = body.replace('\'', '"').replace("$", address(40));

    assertThat(post("kyc", BEARER, json).join().statusCode()).isEqualTo(400);
    assertThat(data(standing(40)).get("kycSince").isNull()).isTrue();
  }

  @Test
  void withoutAKeyThereAreNoSuchRoutes() {
    try (Served open = Served.of(KeptData.NETWORK, ApiSettings.DEFAULT)) {
      assertThat(open.get(roster + address(10), "Authorization", BEARER).statusCode())
          .isEqualTo(404);
      assertThat(open.get("/openapi.json").body())
          .contains("/leaderboard")
          .doesNotContain("roster");
    }
  }

  private static CompletableFuture<HttpResponse<String>> post(
      String path, String authorization, String body) {
    return Served.HTTP.sendAsync(
        Served.request(api.url() + roster + path, "Authorization", authorization)
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  private static HttpResponse<String> standing(int number) {
    return api.get(roster + address(number), "Authorization", BEARER);
  }

  private static JsonNode operation(String path, String verb) {
    return contract.paths().get(DESCRIBED + path).get(verb);
  }

  private static JsonNode data(HttpResponse<String> reply) throws IOException {
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    return Contract.JSON.readTree(reply.body()).get("data");
  }

  private static String referral(int address, int referrer) {
    return "{\"address\": \"%s\", \"referrer\": \"%s\"}"
        .formatted(address(address), address(referrer));
  }

  private static String address(int number) {
    return "0x%040x".formatted(number);
  }
}
