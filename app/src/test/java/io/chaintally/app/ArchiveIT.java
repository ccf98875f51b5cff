package io.chaintally.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.chaintally.app.testing.Chaintally;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Packages;
import io.chaintally.app.testing.Program;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive as a user gets it. Maven runs this once it is packed. */
class ArchiveIT {
  @TempDir static Path outside;
  private static Path home;
  private static String link;

  @TempDir Path folder;

  @BeforeAll
  static void unpack() throws Exception {
    home = Files.createDirectory(outside.resolve("my programs"));
    Program.run(
        home, "tar", "-xzf", System.getProperty("chaintally.archive"), "--strip-components=1");
    link =
        Files.createSymbolicLink(
                outside.resolve("chaintally"), Path.of("my programs/bin/chaintally"))
            .toString();
  }

  @Test
  void itIndexesAChainThroughALinkFromAnotherDirectory() throws Exception {
    EvmChain chain = new EvmChain(ChainConfig.small(71));
    chain.mine(30);
    Files.writeString(folder.resolve("my genesis.json"), chain.genesisJson());
    try (EvmNode node = EvmNode.start(chain)) {
      List<String> run =
          Lists.newArrayList(link, "run", "--rpc=" + node.url(), "--genesis", "my genesis.json");
      run.addAll(Chaintally.FREE_PORTS);
      try (Program running = new Program(folder, Map.of(), run)) {
        running.awaitText(Pattern.quote(link + " holders"));
        running.awaitText("block 30, up to date");
        String holders =
            Program.run(folder, link, "holders", "native", "--limit=20", "--format=csv");

        assertThat(holders.lines().skip(1))
            .map(line -> Splitter.on(',').splitToList(line).subList(1, 3))
            .isEqualTo(Expected.richList(chain.head(), "native").subList(0, 20));
      }
    }
  }

  @Test
  void bashCompletesCommandsAndOptions() throws Exception {
    assertThat(complete("hol")).containsExactly("holders");
    assertThat(complete("run --adv")).containsExactly("--advertise");
    assertThat(complete("db rebu")).containsExactly("rebuild");
  }

  @Test
  void itHasTheLicenceAndTheManual() {
    assertThat(List.of("LICENSE", "README.md", "docs/running.md", "docs/examples/balances.py"))
        .allSatisfy(
            name ->
                assertThat(home.resolve(name)).hasSameBinaryContentAs(Packages.ROOT.resolve(name)));
  }

  /** Calls what the script registered, as bash does when Tab is pressed after these words. */
  private static List<String> complete(String words) throws Exception {
    String script =
        """
        source completion.sh
        COMP_LINE="chaintally $1"
        COMP_WORDS=($COMP_LINE)
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        [[ $(complete -p chaintally) =~ -F\\ ([a-z_]+) ]] && ${BASH_REMATCH[1]}
        printf '%s\\n' "${COMPREPLY[@]}"
        """;
    return Program.run(home, "bash", "-c", script, "bash", words).lines().toList();
  }
}
