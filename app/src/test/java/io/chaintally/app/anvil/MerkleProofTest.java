package io.chaintally.app.anvil;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import io.chaintally.api.Host;
import io.chaintally.api.Json;
import io.chaintally.api.server.Access;
import io.chaintally.api.server.ApiServer;
import io.chaintally.api.server.ApiSettings;
import io.chaintally.app.cli.InProcess;
import io.chaintally.app.embedded.Ports;
import io.chaintally.app.testing.ListedProgramme;
import io.chaintally.app.testing.Packages;
import io.chaintally.app.testing.Stack;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** OpenZeppelin's library loads the exported tree, and its contract takes the API's proofs. */
@Tag("full")
class MerkleProofTest {
  private static final int ACCOUNTS = 11;

  @ParameterizedTest
  @ValueSource(strings = {"address", "string"})
  void everyProofIsAcceptedAndNoOtherAmount(String leaf, @TempDir Path folder) throws Exception {
    String name = "proved-" + leaf;
    List<String> accounts =
        IntStream.rangeClosed(1, ACCOUNTS)
            .mapToObj(
                i ->
                    leaf.equals("address")
                        ? "0x%040x".formatted(i * 0xabcdefL)
                        : "neutron1" + "q".repeat(8 * i))
            .toList();
    Path programme = ListedProgramme.publish(name, "leaf: " + leaf, accounts);
    Path tree =
        Files.writeString(
            folder.resolve("tree.json"),
            InProcess.run(
                    ImmutableList.builder()
                        .add("points", "export", programme, "--format=merkle")
                        .addAll(Stack.options())
                        .build())
                .out());

    try (Anvil node = new Anvil(Scenario.GENESIS);
        ApiServer api =
            new ApiServer(
                Stack.platform().services().reader().connect(),
                List::of,
                Duration.ofMinutes(2),
                Host.idle(),
                ApiSettings.DEFAULT.with(Access.PRIVATE))) {
      String url =
          "http://%s:%d/api/v1/points/%s"
              .formatted(Ports.LOOPBACK, api.start(Ports.LOOPBACK, 0), name);

      JsonNode verdicts =
          Json.read(Packages.node("merkle.js", tree.toString(), url, node.url()), JsonNode.class);

      assertThat(verdicts.findValuesAsText("account"))
          .containsExactlyInAnyOrderElementsOf(accounts);
      assertThat(verdicts.findValuesAsText("amount")).contains("333300000000000000");
      assertThat(verdicts.findValuesAsText("accepted")).containsOnly("true");
      assertThat(verdicts.findValuesAsText("acceptedForMore")).containsOnly("false");
    }
  }
}
