package io.chaintally.app.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.ParentCommand;

/** A command of the wallet book, which runs alone or as a line of the shell. */
abstract class WalletAction implements Callable<Integer> {
  static final int DONE = 0;
  static final int INCOMPLETE = 1;

  @ParentCommand
  @SuppressWarnings("NullAway.Init")
  private WalletCommand wallet;

  /** Returns the exit code. */
  abstract int run(WalletVisit visit) throws IOException;

  @Override
  public final Integer call() throws IOException {
    return wallet.perform(this);
  }
}
