package io.chaintally.app.anvil;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.app.embedded.Ports;
import io.chaintally.app.testing.Packages;
import io.chaintally.app.testing.Program;
import io.chaintally.simnode.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.web3j.utils.Numeric;

/** Foundry's EVM node on loopback. It mines only when told to. */
final class Anvil implements AutoCloseable {
  private final OkHttpClient http = new OkHttpClient();
  private final Program program;
  private final String url;

  Anvil(String genesis) throws IOException, InterruptedException {
    Path folder = Packages.npm();
    Files.writeString(folder.resolve("genesis.json"), genesis);
    program =
        new Program(
            folder,
            Map.of(),
            List.of(
                folder.resolve(binary()).toString(),
                "--host=" + Ports.LOOPBACK,
                "--port=0",
                "--init=genesis.json",
                "--accounts=0",
                "--auto-impersonate",
                "--no-mining",
                "--order=fifo"));
    try {
      url = "http://" + program.awaitText("Listening on (\\S+)\\s").group(1);
    } catch (RuntimeException e) {
      program.close();
      throw e;
    }
  }

  String url() {
    return url;
  }

  long height() {
    return Long.decode(ask("eth_blockNumber").asText());
  }

  String hash(long height) {
    return ask("eth_getBlockByNumber", tag(height), false).required("hash").asText();
  }

  BigInteger coins(String address, long height) {
    return Numeric.toBigInt(ask("eth_getBalance", address, tag(height)).asText());
  }

  /** What a view function returns, as hex: "0x" before the contract exists. */
  String view(long height, String contract, String function, Object... arguments) {
    Map<String, String> call = Map.of("to", contract, "data", Tx.encode(function, arguments));
    return ask("eth_call", call, tag(height)).asText();
  }

  /** Gives an address the code of a contract. */
  void copyCode(String contract, String address) {
    ask("anvil_setCode", address, ask("eth_getCode", contract, "latest").asText());
  }

  /** Mines one block of these transactions, and returns its receipts. */
  @CanIgnoreReturnValue
  List<JsonNode> mine(Tx... transactions) {
    for (Tx transaction : transactions) {
      ask("eth_sendTransaction", transaction.request());
    }
    ask("evm_mine");
    return checkedReceipts(height(), List.of(transactions));
  }

  /** Replaces as many blocks at the top as are given. */
  void reorganise(List<List<Tx>> blocks) {
    List<List<Object>> placed =
        Streams.mapWithIndex(
                blocks.stream(),
                (block, index) -> block.stream().map(tx -> List.<Object>of(tx.request(), index)))
            .flatMap(block -> block)
            .toList();
    ask("anvil_reorg", blocks.size(), placed);
    for (int i = 0; i < blocks.size(); i++) {
      checkedReceipts(height() - blocks.size() + 1 + i, blocks.get(i));
    }
  }

  @Override
  public void close() {
    program.close();
  }

  /** A transaction that went wrong unnoticed would leave its case untested. */
  @CanIgnoreReturnValue
  private List<JsonNode> checkedReceipts(long height, List<Tx> transactions) {
    List<JsonNode> receipts = ask("eth_getBlockReceipts", tag(height)).valueStream().toList();
    List<Boolean> failed =
        receipts.stream().map(receipt -> receipt.path("status").asText().equals("0x0")).toList();
    checkState(
        failed.equals(transactions.stream().map(Tx::fails).toList()),
        "The failures in block %s are %s",
        height,
        failed);
    return receipts;
  }

  @CanIgnoreReturnValue
  JsonNode ask(String method, Object... params) {
    byte[] call = Json.bytes(Map.of("jsonrpc", "2.0", "id", 1, "method", method, "params", params));
    RequestBody body = RequestBody.create(call, MediaType.get("application/json"));
    try (Response response =
        http.newCall(new Request.Builder().url(url).post(body).build()).execute()) {
      JsonNode answer = Json.read(response.body().bytes());
      checkState(answer.has("result"), "%s gave %s", method, answer);
      return answer.get("result");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String tag(long height) {
    return "0x" + Long.toHexString(height);
  }

  private static String binary() {
    return "node_modules/@foundry-rs/anvil-%s-%s/bin/anvil"
        .formatted(
            System.getProperty("os.name").startsWith("Mac") ? "darwin" : "linux",
            System.getProperty("os.arch").equals("aarch64") ? "arm64" : "amd64");
  }
}
