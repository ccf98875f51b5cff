package io.chaintally.benchmarks;

import io.chaintally.simnode.evm.ChainConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Envio's HyperIndex on its RPC source. It keeps ERC-20 transfers and current balances. */
final class Envio extends PostgresIndexer {
  private static final String VERSION = "3.14.0";
  private static final String STORED_HEIGHT =
      "SELECT coalesce(max(progress_block), 0) FROM envio_chains";
  private static final String BALANCES =
      "SELECT lower(token), lower(holder), amount FROM \"Balance\" WHERE amount <> 0";
  private static final String CONFIG =
      """
      name: bench
      address_format: lowercase
      contracts:
        - name: Token
          events:
            - event: Transfer(address indexed from, address indexed to, uint256 value)
      chains:
        - id: %d
          start_block: 0
          rpc:
            - url: %s
              for: sync
          contracts:
            - name: Token
              address: [%s]
      """;

  private final Path installation;
  private final @Nullable String token;

  /**
   * Installs it in the cache, unless it is there.
   *
   * @param token null for all
   */
  Envio(Path cache, @Nullable String token) {
    super(STORED_HEIGHT, BALANCES);
    this.token = token;
    installation = cache.resolve("envio-" + VERSION);
  }

  @Override
  public void prepare(Track track, Processes processes)
      throws IOException, InterruptedException, SQLException {
    Path folder = track.folder();
    if (!Files.exists(modules().resolve(".package-lock.json"))) {
      processes.run(
          List.of(
              "npm",
              "install",
              "--no-audit",
              "--no-fund",
              "--prefix",
              Files.createDirectories(installation).toString(),
              "envio@" + VERSION,
              "node@22"));
    }
    Files.createSymbolicLink(folder.resolve("node_modules"), modules());
    Files.writeString(
        folder.resolve("package.json"),
        "{\"type\": \"module\", \"dependencies\": {\"envio\": \"%s\"}}".formatted(VERSION));
    Files.writeString(
        folder.resolve("config.yaml"),
        CONFIG.formatted(
            ChainConfig.mainnet(0).chainId(),
            track.nodeUrl(),
            token == null ? "" : '"' + token + '"'));
    Scratch.copyResource("envio/schema.graphql", folder);
    Scratch.copyResource("envio/loopback.mjs", folder);
    Scratch.copyResource(
        "envio/transfers.mjs", Files.createDirectories(folder.resolve("src/handlers")));
    processes.run(command("codegen"));
    super.prepare(track, processes);
  }

  @Override
  public void start(Track track, Processes processes) throws IOException {
    processes.start(
        command("start"),
        Map.of(
            "ALL_TOKENS",
            Boolean.toString(token == null),
            "ENVIO_HASURA",
            "false",
            "ENVIO_TUI",
            "false",
            "ENVIO_INDEXER_PORT",
            String.valueOf(Loopback.freePort()),
            "ENVIO_PG_HOST",
            Loopback.HOST,
            "ENVIO_PG_PORT",
            String.valueOf(postgres().port()),
            "ENVIO_PG_USER",
            Postgres.USER,
            "ENVIO_PG_PASSWORD",
            postgres().password(),
            "ENVIO_PG_DATABASE",
            "postgres"));
  }

  private Path modules() {
    return installation.resolve("node_modules");
  }

  private List<String> command(String action) {
    return List.of(
        modules().resolve(".bin/node").toString(),
        "--import",
        "./loopback.mjs",
        modules().resolve("envio/bin.mjs").toString(),
        action);
  }
}
