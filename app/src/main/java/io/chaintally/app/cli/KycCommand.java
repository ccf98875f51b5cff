package io.chaintally.app.cli;

import io.chaintally.points.roster.Entry;
import io.chaintally.points.roster.RosterDesk;
import io.chaintally.points.roster.RosterFile;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "kyc",
    description = "Who has passed KYC, and so can earn by referrals.",
    subcommands = {
      KycCommand.Add.class,
      KycCommand.Import.class,
      KycCommand.Remove.class,
      KycCommand.Show.class
    })
final class KycCommand {
  @Command(name = "add", description = "Note that addresses have passed.")
  static final class Add extends RosterCommand.Adding {
    @Parameters(index = "1..*", arity = "1..*", paramLabel = "ADDRESS")
    private List<String> addresses = List.of();

    @Override
    void operate(RosterDesk desk) {
      Instant since = since();
      add(desk, addresses.stream().map(text -> Entry.kyc(address(desk, text), since)).toList());
    }
  }

  @Command(
      name = "import",
      description =
          "Add a file's rows, all or none. Columns: address, and optionally since and status.")
  static final class Import extends RosterCommand.Importing {
    @Override
    void operate(RosterDesk desk) {
      add(desk, RosterFile.kyc(csv, desk::address, since()));
    }
  }

  @Command(name = "remove", description = "Take back entries that no published batch has used.")
  static final class Remove extends RosterCommand.Removing {
    @Override
    Entry removal(String address) {
      return Entry.kycRemoved(address);
    }
  }

  @Command(name = "list", description = "Every address that has passed, and from when that counts.")
  static final class Show extends RosterCommand.Listing {
    @Override
    void operate(RosterDesk desk) throws IOException {
      print(
          List.of("address", "since"),
          new TreeMap<>(desk.book().read().kyc())
              .entrySet().stream().map(each -> List.of(each.getKey(), each.getValue().toString())));
    }
  }
}
