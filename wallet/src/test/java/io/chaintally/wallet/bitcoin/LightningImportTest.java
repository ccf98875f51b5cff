package io.chaintally.wallet.bitcoin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import io.chaintally.schemas.Failure;
import io.chaintally.wallet.book.Notes;
import io.chaintally.wallet.book.Ownership;
import io.chaintally.wallet.book.Subject;
import io.chaintally.wallet.ledger.Asset;
import io.chaintally.wallet.ledger.Move;
import io.chaintally.wallet.ledger.Transaction;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Dumps as lncli and pool print them. A transaction is written as its inputs and outputs. */
class LightningImportTest {
  private static final Asset COIN = new Asset("native", "BTC", 8);

  @TempDir Path folder;

  private final Map<String, Transaction> chain = new HashMap<>();
  private final List<Dump> dumps = new ArrayList<>();
  private List<String> skipped;

  /** BitBook's issue 144. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'Sweeps':{'TransactionIds':{'transaction_ids':['#1','#2']}}}",
        "{'transaction_ids':{'transaction_ids':['#1','#2']}}",
        "{'transaction_details':{'transactions':[{'tx_hash':'#1'},{'tx_hash':'#2'}]}}"
      })
  void aSweepMayHaveAnyNumberOfOutputsAndOneThatWasReplacedIsSkipped(String json) throws Exception {
    transaction(1, "a:500 b:330", "c:400 d:300 e:100");
    dump(json.replace("#2", "#1").replaceFirst("#1", "#9"));

    Notes notes = imported();

    assertThat(notes.owned()).containsExactlyInAnyOrder("a", "b", "c", "d", "e");
    assertThat(notes.ofTransaction(hash(1))).isEqualTo("lnd sweep");
    assertThat(skipped).singleElement().asString().contains("entry 1", hash(9));
  }

  @Test
  void aChannelIsTheFundersAlsoWhenBothNodesAreTheUsers() throws Exception {
    transaction(1, "x:1000", "change:390 ours:600");
    transaction(2, "y:1000", "theirs:990");
    dump(
        "{'channels':[{'channel_point':'#1:1','initiator':true,'remote_pubkey':'02aa'},"
            + "{'channel_point':'#2:0','initiator':false,'remote_pubkey':'02bb'}]}");
    dump("{'channels':[{'channel_point':'#1:1','initiator':false,'remote_pubkey':'02cc'}]}");

    Notes notes = imported();

    assertThat(notes.owned()).containsExactly("ours");
    assertThat(notes.ownership("theirs")).isEqualTo(Ownership.FOREIGN);
    assertThat(notes.ofAddress("theirs")).isEqualTo("Channel with 02bb");
    assertThat(notes.ofTransaction(hash(2))).isEqualTo("Channel opened by 02bb");
  }

  @Test
  void aCloseByAgreementPaysUsTheSettledBalanceUnlessTwoOutputsHaveIt() throws Exception {
    transaction(1, "x:2000", "first:1000 second:990");
    transaction(2, "first:1000", "peer:290 us:700");
    transaction(3, "second:990", "either:490 other:490");
    dump(
        "{'channels':[%s,%s,%s]}"
            .formatted(
                closed("#1:0", "#2", "COOPERATIVE_CLOSE", 700, ""),
                closed("#1:1", "#3", "COOPERATIVE_CLOSE", 490, ""),
                closed("#7:0", "#0", "FUNDING_CANCELED", 0, "")));

    Notes notes = imported();

    assertThat(notes.owned()).containsExactlyInAnyOrder("first", "second", "us");
    assertThat(Stream.of("peer", "either", "other").map(notes::ownership))
        .containsExactly(Ownership.FOREIGN, Ownership.UNMARKED, Ownership.UNMARKED);
    assertThat(skipped).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({
    "COMMIT, CLAIMED, true",
    "INCOMING_HTLC, CLAIMED, true",
    "OUTGOING_HTLC, TIMEOUT, true",
    "OUTGOING_HTLC, FIRST_STAGE, true",
    "OUTGOING_HTLC, CLAIMED, false",
    "INCOMING_HTLC, TIMEOUT, false",
    "ANCHOR, UNCLAIMED, false"
  })
  void afterAForcedCloseOnlyOurOwnSweepsCount(String type, String outcome, boolean ours)
      throws Exception {
    transaction(1, "x:2000", "channel:1000");
    transaction(2, "channel:1000", "locked:700 peer:290");
    transaction(3, "locked:700", "swept:690");
    String resolution =
        "{'resolution_type':'%s','outcome':'%s','sweep_txid':'#3'}".formatted(type, outcome);
    dump("{'channels':[%s]}".formatted(closed("#1:0", "#2", "LOCAL_FORCE_CLOSE", 700, resolution)));

    assertThat(imported().owned())
        .isEqualTo(ours ? Set.of("channel", "locked", "swept") : Set.of("channel"));
  }

  @Test
  void theWalletsOutputsAreNamedInNewDumpsAndFoundByAmountInOldOnes() throws Exception {
    transaction(1, "payer:5000", "rest:3990 in:1000");
    transaction(2, "in:1000", "shop:600 change:390");
    dump(
        """
        {'transactions':[{'tx_hash':'#1','amount':'1000','total_fees':'0','label':''},
         {'tx_hash':'#2','amount':'-610','total_fees':'10','label':'A bicycle'},
         {'tx_hash':'#3','amount':'5','total_fees':'0','label':'external','output_details':
           [{'address':'new','is_our_address':true},{'address':'not','is_our_address':false}]}]}
        """);
    dump("{'utxos':[{'address':'unspent','confirmations':3}]}");

    Notes notes = imported();

    assertThat(notes.owned()).containsExactlyInAnyOrder("in", "change", "new", "unspent");
    assertThat(notes.transactions()).containsExactly(hash(2));
    assertThat(notes.ofTransaction(hash(2))).isEqualTo("A bicycle");
  }

  @Test
  void aPoolAccountIsFollowedThroughDepositsAndBatchesInAnyOrder() throws Exception {
    transaction(1, "w1:10000", "account1:8000 w2:1990");
    transaction(2, "account1:8000 w2:1990", "w3:980 account2:9000");
    transaction(
        3, "account2:9000 stranger:700", "sold1:1000 sold2:2000 account3:6070 stranger2:600");
    transaction(4, "account3:6070 seller:900", "bought:500 account4:6005 seller2:450");
    transaction(5, "account4:6005", "w4:6000");
    String lease =
        "{'channel_point':'%s','channel_node_key':'02dd','purchased':%s,'premium_sat':50,"
            + "'execution_fee_sat':5,'chain_fee_sat':10,'self_chan_balance':0}";
    dump(
        "{'leases':[%s,%s,%s]}"
            .formatted(
                lease.formatted("#4:0", true),
                lease.formatted("#3:0", false),
                lease.formatted("#3:1", false)));
    dump(
        """
        {'transactions':[
         {'tx_hash':'#1','amount':'-8010','total_fees':'10','label':' poold -- AccountCreation(acct_key=03ab)'},
         {'tx_hash':'#2','amount':'-1010','total_fees':'0','label':
          ' poold -- AccountModification(acct_key=03ab, expiry=false, deposit=true, is_close=false)'},
         {'tx_hash':'#5','amount':'6000','total_fees':'0','label':
          ' poold -- AccountModification(acct_key=03ab, expiry=true, deposit=false, is_close=true)'}]}
        """);

    Notes notes = imported();

    assertThat(notes.owned())
        .containsExactlyInAnyOrder(
            "w1",
            "w2",
            "w3",
            "w4",
            "account1",
            "account2",
            "account3",
            "account4",
            "sold1",
            "sold2");
    assertThat(Stream.of(1, 2, 3, 4).map(n -> notes.ofAddress("account" + n)))
        .containsOnly("Pool account 03ab");
    assertThat(notes.ownership("bought")).isEqualTo(Ownership.FOREIGN);
    assertThat(skipped).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'channels':[ | line 1: this is not JSON",
        "{'peers':[]} | has no list",
        "{'channels':[{'channel_point':'#1'}]} | entry 1: channel_point is not",
        "{'channels':[{'channel_point':'#1:5','initiator':true,'remote_pubkey':'02'}]} | has no output 5",
        "{'transaction_ids':{'transaction_ids':['#8','#9']}} | none of the 2 transactions"
      })
  void aBadDumpIsRefusedWithItsPlace(String json, String message) {
    transaction(1, "a:2", "b:1");

    assertThatThrownBy(
            () -> {
              dump(json);
              imported();
            })
        .isInstanceOf(Failure.class)
        .hasMessageContaining(message);
  }

  private Notes imported() {
    LightningImport.Outcome outcome =
        LightningImport.of(
            dumps,
            hashes -> Maps.filterKeys(chain, hashes::contains),
            new Notes(List.of()),
            text -> Optional.of(new Subject(text, true)));
    skipped = outcome.skipped();
    return new Notes(outcome.notes());
  }

  private static String closed(
      String point, String closing, String type, int settled, String resolution) {
    return "{'channel_point':'%s','closing_tx_hash':'%s','close_type':'%s','settled_balance':'%d','remote_pubkey':'02aa','open_initiator':'INITIATOR_LOCAL','resolutions':[%s]}"
        .formatted(point, closing, type, settled, resolution);
  }

  private void dump(String json) throws IOException {
    String text =
        Pattern.compile("#(\\d)")
            .matcher(json.replace('\'', '"'))
            .replaceAll(one -> one.group(1).repeat(64));
    dumps.add(Dump.read(Files.writeString(folder.resolve(dumps.size() + ".json"), text)));
  }

  private void transaction(int number, String inputs, String outputs) {
    List<Move> moves = new ArrayList<>();
    Splitter.MapSplitter parts = Splitter.on(' ').withKeyValueSeparator(':');
    parts
        .split(inputs)
        .forEach(
            (from, amount) -> moves.add(new Move(from, null, COIN, new BigInteger(amount), null)));
    int first = moves.size();
    parts
        .split(outputs)
        .forEach(
            (to, amount) ->
                moves.add(new Move(null, to, COIN, new BigInteger(amount), moves.size() - first)));
    BigInteger fee =
        Draft.sum(moves.subList(0, first)).subtract(Draft.sum(moves.subList(first, moves.size())));
    chain.put(
        hash(number),
        new Transaction(
            hash(number),
            (long) number,
            0L,
            moves,
            new Transaction.Fee(COIN, fee, null),
            false,
            0));
  }

  private static String hash(int number) {
    return Integer.toString(number).repeat(64);
  }
}
