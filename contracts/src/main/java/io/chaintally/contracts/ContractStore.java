package io.chaintally.contracts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.insert.InsertSettings;
import com.clickhouse.client.api.query.GenericRecord;
import com.clickhouse.client.api.query.QueryResponse;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Throwables;
import io.chaintally.schemas.Topics;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The verified sources. Rows are only added, and readers take the first full match, or else the
 * first partial one. So no race and no restore can put a partial match over a full one.
 */
public record ContractStore(Client clickHouse) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String AT =
      """
      FROM kept._contracts WHERE network = {network:String} AND address = {address:String}
          AND code_hash = {hash:String}
      """;

  public @Nullable Verified find(Deployment deployment) {
    String sql = "SELECT summary " + AT + "ORDER BY match = 'full' DESC, verified_at, id LIMIT 1";
    List<GenericRecord> rows = clickHouse.queryAll(sql, key(deployment), limited());
    try {
      return rows.isEmpty() ? null : JSON.readValue(rows.get(0).getString(1), Verified.class);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public boolean hasAny(String network) {
    String sql = "SELECT 1 FROM kept._contracts WHERE network = {network:String} LIMIT 1";
    return !clickHouse.queryAll(sql, Map.of("network", network), limited()).isEmpty();
  }

  /** The start of one of a contract's files. */
  public String text(Deployment deployment, Verified verified, String file, int characters) {
    Map<String, Object> values = key(deployment);
    values.put("id", verified.id());
    // As hex, since ClickHouse would read escapes in a parameter.
    values.put("file", HexFormat.of().formatHex(file.getBytes(UTF_8)));
    String sql =
        "SELECT leftUTF8(JSONExtractString(input, 'sources', unhex({file:String}), 'content'), %d) %s AND id = {id:String}"
            .formatted(characters, AT);
    return clickHouse.queryAll(sql, values, limited()).get(0).getString(1);
  }

  /** Its standard JSON. On disk, so that a slow reader holds no connection. */
  public Spool input(Deployment deployment, Verified verified) throws IOException {
    Map<String, Object> values = key(deployment);
    values.put("id", verified.id());
    String sql = "SELECT input " + AT + "AND id = {id:String} LIMIT 1";
    Spool spool = new Spool();
    try (QueryResponse response =
            clickHouse.query(sql, values, limited().setFormat(ClickHouseFormat.RawBLOB)).join();
        OutputStream out = spool.writing()) {
      response.getInputStream().transferTo(out);
    } catch (Exception e) {
      spool.close();
      Throwables.throwIfUnchecked(e);
      throw new IOException(e);
    }
    return spool;
  }

  void add(Deployment deployment, Verified verified, Path input) throws IOException {
    List<String> texts =
        List.of(
            deployment.network(),
            deployment.address(),
            deployment.codeHash(),
            verified.id(),
            verified.match().toString(),
            JSON.writeValueAsString(verified));
    clickHouse
        .insert(
            "_contracts",
            List.of("network", "address", "code_hash", "id", "match", "summary", "input"),
            out -> {
              for (String text : texts) {
                byte[] bytes = text.getBytes(UTF_8);
                writeLength(out, bytes.length);
                out.write(bytes);
              }
              writeLength(out, Files.size(input));
              Files.copy(input, out);
            },
            ClickHouseFormat.RowBinary,
            new InsertSettings().setDatabase(Topics.KEPT).serverSetting("async_insert", "0"))
        .join()
        .close();
  }

  /** As LEB128. The client's own writer takes a text only whole. */
  private static void writeLength(OutputStream out, long length) throws IOException {
    long rest = length;
    for (; rest > 0x7f; rest >>>= 7) {
      out.write((int) (rest & 0x7f) | 0x80);
    }
    out.write((int) rest);
  }

  private static Map<String, Object> key(Deployment at) {
    return new HashMap<>(
        Map.of("network", at.network(), "address", at.address(), "hash", at.codeHash()));
  }

  private static QuerySettings limited() {
    return new QuerySettings().serverSetting("max_execution_time", "10");
  }
}
