package io.chaintally.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.app.testing.Chaintally.Outcome;
import io.chaintally.app.testing.KeptData;
import io.chaintally.app.testing.Stack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RosterCommandTest {
  private static final String ANN = "0x" + "a".repeat(40);
  private static final String BOB = "0x" + "b".repeat(40);
  private static final String CAT = "0x" + "c".repeat(40);

  @TempDir Path folder;
  private Path programme;

  @BeforeEach
  void writeProgramme() throws IOException {
    programme = KeptData.programme(folder);
  }

  @Test
  void aRefusedImportNamesItsLineAndStoresNothing() throws IOException {
    String rows = "Referrals\n\nReferrer;Referee;Date\n%s;%s;13.01.2026\n%s;%s;14.01.2026\n";
    String sound = rows.formatted(ANN, BOB.replace('b', 'B'), BOB, CAT);

    Outcome refused = run("referrals", "import", csv(sound + CAT + ";" + ANN + ";15.01.2026"));

    assertThat(refused.err()).contains("line 6: %s cannot refer %s".formatted(CAT, ANN));
    assertThat(list("referrals")).isEqualTo("address,referrer,since\n");
    assertThat(run("referrals", "import", csv(sound)).out()).contains("2 added");
    assertThat(run("referrals", "import", csv(list("referrals"))).out())
        .contains("0 added, 2 there");
    assertThat(run("referrals", "add", CAT, "--referrer", ANN).err())
        .contains("already has the referrer " + BOB);
    assertThat(run("referrals", "add", KeptData.LINKED, "--referrer", KeptData.ACCOUNT).err())
        .contains("linked to it");
    run("referrals", "remove", CAT);
    assertThat(list("referrals"))
        .isEqualTo("address,referrer,since\n%s,%s,2026-01-13T00:00:00Z\n".formatted(BOB, ANN));
  }

  @Test
  void aProvidersExportAddsOnlyThoseWhoPassed() throws IOException {
    String export =
        """
        Wallet,KYC status,Date,Country
        %1$s,Approved,2026-02-01,DE
        %1$s,approved,2026-01-02T01:00:00+01:00,DE
        %2$s,rejected,2026-01-03,FR
        %3$s,approved,,FR
        """;

    Outcome outcome =
        run("kyc", "import", csv(export.formatted(ANN, BOB, CAT)), "--since=2026-03-01");

    assertThat(outcome.out()).contains("2 added", "for their status: 1", "not read: Country");
    assertThat(list("kyc"))
        .isEqualTo(
            "address,since\n%s,2026-01-02T00:00:00Z\n%s,2026-03-01T00:00:00Z\n"
                .formatted(ANN, CAT));
  }

  private Path csv(String text) throws IOException {
    return Files.writeString(folder.resolve("rows.csv"), text);
  }

  private String list(String what) {
    return run(what, "list", "--format=csv").out();
  }

  private Outcome run(String what, String verb, Object... words) {
    return InProcess.run(
        Stream.of(
                Stream.of("points", what, verb, programme),
                Stream.of(words),
                Stack.options().stream())
            .<Object>flatMap(each -> each)
            .toList());
  }
}
