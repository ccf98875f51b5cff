package io.chaintally.api.export;

import com.google.common.collect.Lists;
import io.chaintally.api.Network;
import io.chaintally.api.Reading;
import io.chaintally.api.explorer.Contracts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds out which of an export's first holders are contracts: from the node, else the index. */
final class ContractMarks {
  /** Each answer can be 24 kB of code. */
  private static final int CALLS_AT_ONCE = 100;

  private final Reading reading;
  private final ExportBlock block;
  private Network.@Nullable Node node;
  private int left;

  ContractMarks(Reading reading, ExportBlock block, int most) {
    this.reading = reading;
    this.block = block;
    node = reading.network().node();
    left = most;
  }

  /** For the next holders. Those of whom it is not known are left out. */
  Map<String, Boolean> next(List<String> holders) {
    List<String> checked = holders.subList(0, Math.min(left, holders.size()));
    left -= checked.size();
    Map<String, Boolean> marks = new HashMap<>();
    Lists.partition(checked, CALLS_AT_ONCE).forEach(some -> askNode(some, marks));
    List<String> open = checked.stream().filter(each -> !marks.containsKey(each)).toList();
    marks.putAll(Contracts.proven(reading, open, block.height()));
    return marks;
  }

  private void askNode(List<String> holders, Map<String, Boolean> marks) {
    Map<String, String> codes = node == null ? Map.of() : node.codes(holders, block.hash());
    if (codes.isEmpty()) {
      // It is down or has no state this old, and would say so for all the others too.
      node = null;
    }
    codes.forEach(
        (address, code) ->
            marks.put(address, Contracts.isContract(reading.network().format(), code)));
  }
}
