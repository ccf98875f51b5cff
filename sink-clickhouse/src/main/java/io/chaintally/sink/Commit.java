package io.chaintally.sink;

import com.clickhouse.client.api.query.GenericRecord;
import io.chaintally.avro.FrameHeader;
import io.chaintally.avro.FrameKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The row that makes a batch readable, and tells the sink where to resume.
 *
 * @param height the indexed height, or -1
 */
public record Commit(
    int epoch, long sequence, long height, long bytes, Map<TopicPartition, Long> offsets) {

  /** The newest commit that meets an SQL condition. */
  static @Nullable Commit newest(Database database, String condition) {
    List<GenericRecord> rows =
        database.query(
            """
            SELECT epoch, sequence, height, bytes, offset.topic, offset.partition, offset.offset
            FROM (SELECT * FROM _commits WHERE %s ORDER BY sequence DESC LIMIT 1)
            ARRAY JOIN offsets AS offset
            """
                .formatted(condition));
    if (rows.isEmpty()) {
      return null;
    }
    Map<TopicPartition, Long> offsets = new HashMap<>();
    for (GenericRecord row : rows) {
      offsets.put(new TopicPartition(row.getString(5), row.getInteger(6)), row.getLong(7));
    }
    GenericRecord row = rows.get(0);
    return new Commit(row.getInteger(1), row.getLong(2), row.getLong(3), row.getLong(4), offsets);
  }

  static Commit after(FrameHeader header, FrameReader reader) {
    long top = header.getHeight() - (header.getKind() == FrameKind.REVERT ? 1 : 0);
    return new Commit(
        header.getEpoch(),
        header.getSequence(),
        top < header.getStartHeight() ? -1 : top,
        reader.bytes(),
        reader.offsets());
  }

  Rows toRow(FrameHeader header, long addresses) {
    Rows row =
        new Rows(
            "_commits",
            "sequence, epoch, chain, start_height, height, head_height, final_height, addresses,"
                + " bytes, offsets");
    row.int64(sequence).int32(epoch).string(header.getChain()).int64(header.getStartHeight());
    row.int64(height).int64(header.getHeadHeight()).int64(header.getFinalHeight());
    row.int64(addresses).int64(bytes).length(offsets.size());
    offsets.forEach((key, offset) -> row.string(key.topic()).int32(key.partition()).int64(offset));
    return row;
  }
}
