package io.chaintally.app.cli;

import picocli.CommandLine.Command;

@Command(
    name = "points",
    description = "Run a points programme.",
    subcommands = {})
final class PointsCommand {}
