package io.chaintally.app.cli;

import picocli.CommandLine.Command;

@Command(
    name = "points",
    description = "Run a points programme.",
    subcommands = {
      PointsExportCommand.class,
      PointsBatchCommand.class,
      PointsStatusCommand.class,
      PointsExplainCommand.class,
      KycCommand.class,
      ReferralsCommand.class
    })
final class PointsCommand {}
