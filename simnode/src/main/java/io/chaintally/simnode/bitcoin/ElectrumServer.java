package io.chaintally.simnode.bitcoin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Lists;
import com.google.common.net.InetAddresses;
import io.chaintally.simnode.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Version 1.4 of the Electrum protocol over TCP, as electrs speaks it. */
public final class ElectrumServer implements AutoCloseable {
  private static final int HEADER_BYTES = 80;

  private final BitcoinChain chain;
  private final Lookups lookups;
  private final ServerSocket listener =
      new ServerSocket(0, 0, InetAddresses.forString("127.0.0.1"));
  private final Set<Socket> clients = ConcurrentHashMap.newKeySet();

  public ElectrumServer(BitcoinChain chain) throws IOException {
    this.chain = chain;
    lookups = new Lookups(chain);
    inBackground(
        () -> {
          while (!listener.isClosed()) {
            Socket client = listener.accept();
            clients.add(client);
            inBackground(() -> serve(client));
          }
        });
  }

  public String url() {
    return "tcp://127.0.0.1:" + listener.getLocalPort();
  }

  public Lookups lookups() {
    return lookups;
  }

  /** As servers do with idle clients. */
  public void hangUp() throws IOException {
    for (Socket client : clients) {
      client.close();
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    hangUp();
  }

  private void serve(Socket client) throws IOException {
    try (client) {
      client.setTcpNoDelay(true);
      BufferedReader lines =
          new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
      boolean greeted = false;
      boolean subscribed = false;
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        JsonNode call = Json.read(line.getBytes(UTF_8));
        String method = call.path("method").asText();
        ObjectNode reply = Json.object().put("jsonrpc", "2.0").set("id", call.get("id"));
        try {
          if (greeted == method.equals("server.version")) {
            throw new IllegalArgumentException("server.version comes first, and once");
          }
          reply.set("result", answer(method, call.path("params").path(0)));
        } catch (IllegalArgumentException e) {
          reply.putObject("error").put("code", 1).put("message", e.getMessage());
        }
        // News can come before any answer.
        ObjectNode news = Json.object().put("method", "blockchain.headers.subscribe");
        news.putArray("params").add(tip());
        client
            .getOutputStream()
            .write(((subscribed ? news + "\n" : "") + reply + "\n").getBytes(UTF_8));
        greeted = true;
        subscribed |= method.equals("blockchain.headers.subscribe");
      }
    }
  }

  private JsonNode answer(String method, JsonNode first) {
    return switch (method) {
      case "server.version" -> Json.array().add("simnode").add("1.4");
      case "blockchain.headers.subscribe" -> tip();
      case "blockchain.block.header" ->
          new TextNode(
              header(
                  chain
                      .find(first.asLong())
                      .orElseThrow(() -> new IllegalArgumentException("no header at " + first))));
      case "blockchain.scripthash.get_balance" ->
          Json.object().put("confirmed", Lookups.balance(history(first))).put("unconfirmed", 0);
      case "blockchain.scripthash.get_history" -> {
        ArrayNode list = Json.array();
        Lists.reverse(lookups.listed(history(first)))
            .forEach(
                one ->
                    list.addObject()
                        .put("height", one.block().height())
                        .put("tx_hash", one.transaction().id()));
        // One in the mempool, which does not count.
        list.addObject().put("height", 0).put("tx_hash", "e".repeat(64)).put("fee", 200);
        yield list;
      }
      case "blockchain.transaction.get" ->
          new TextNode(HexFormat.of().formatHex(raw(first.asText())));
      default -> throw new IllegalArgumentException("method not found");
    };
  }

  private byte[] raw(String id) {
    if (lookups.fails(id)) {
      throw new IllegalArgumentException("unavailable index");
    }
    return lookups
        .transaction(id)
        .orElseThrow(
            () -> new IllegalArgumentException("No such mempool or blockchain transaction"))
        .transaction()
        .raw();
  }

  private List<Lookups.Entry> history(JsonNode scriptHash) {
    String forwards = Wire.shown(HexFormat.of().parseHex(scriptHash.asText()));
    return lookups.history(script -> script.sha256().equals(forwards));
  }

  private JsonNode tip() {
    BitcoinBlock head = chain.head();
    return Json.object().put("height", head.height()).put("hex", header(head));
  }

  private static String header(BitcoinBlock block) {
    return HexFormat.of().formatHex(block.raw(null), 0, HEADER_BYTES);
  }

  private interface Task {
    void run() throws IOException;
  }

  private static void inBackground(Task task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (IOException closed) {
                // One side has hung up.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }
}
