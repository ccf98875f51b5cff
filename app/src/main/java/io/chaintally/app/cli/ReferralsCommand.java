package io.chaintally.app.cli;

import io.chaintally.points.roster.Entry;
import io.chaintally.points.roster.RosterDesk;
import io.chaintally.points.roster.RosterFile;
import java.io.IOException;
import java.util.List;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "referrals",
    description = "Who has referred whom.",
    subcommands = {
      ReferralsCommand.Add.class,
      ReferralsCommand.Import.class,
      ReferralsCommand.Remove.class,
      ReferralsCommand.Show.class
    })
final class ReferralsCommand {
  @Command(name = "add", description = "Note who has referred addresses.")
  static final class Add extends RosterCommand.Adding {
    @Parameters(
        index = "1..*",
        arity = "1..*",
        paramLabel = "ADDRESS",
        description = "Those who were referred.")
    private List<String> addresses = List.of();

    @Option(
        names = "--referrer",
        required = true,
        paramLabel = "ADDRESS",
        description = "Who earns a share of their points.")
    private String referrer = "";

    @Override
    void operate(RosterDesk desk) {
      String by = address(desk, referrer);
      add(
          desk,
          addresses.stream()
              .map(text -> Entry.referral(address(desk, text), by, since()))
              .toList());
    }
  }

  @Command(
      name = "import",
      description =
          "Add a file's rows, all or none. Columns: address, referrer, and optionally since.")
  static final class Import extends RosterCommand.Importing {
    @Override
    void operate(RosterDesk desk) {
      add(desk, RosterFile.referrals(csv, desk::address, since()));
    }
  }

  @Command(
      name = "remove",
      description = "Take back the referrals of addresses, if no published batch has used them.")
  static final class Remove extends RosterCommand.Removing {
    @Override
    Entry removal(String address) {
      return Entry.referralRemoved(address);
    }
  }

  @Command(name = "list", description = "Every referral, and from when it counts.")
  static final class Show extends RosterCommand.Listing {
    @Override
    void operate(RosterDesk desk) throws IOException {
      print(
          List.of("address", "referrer", "since"),
          new TreeMap<>(desk.book().read().referrals())
              .entrySet().stream()
                  .map(
                      each ->
                          List.of(
                              each.getKey(),
                              each.getValue().referrer(),
                              each.getValue().since().toString())));
    }
  }
}
