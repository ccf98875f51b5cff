package io.chaintally.app.cli;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.chaintally.files.Text;
import io.chaintally.wallet.book.Note;
import io.chaintally.wallet.book.Notes;
import io.chaintally.wallet.book.Subject;
import io.chaintally.wallet.ledger.Ledger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jline.builtins.Completers;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.CompletionMatcher;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jline.reader.impl.CompletionMatcherImpl;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Completes a word from its start, or an address or hash from any part of its description. */
final class WalletCompletion implements Completer {
  private final WalletDesk desk;
  private final CommandSpec commands;

  WalletCompletion(WalletDesk desk, CommandSpec commands) {
    this.desk = desk;
    this.commands = commands;
  }

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> found) {
    String word = line.word().substring(0, line.wordCursor());
    List<String> before = line.words().subList(0, line.wordIndex());
    if (before.isEmpty() || before.get(0).equalsIgnoreCase("help")) {
      offer(
          Iterables.concat(commands.subcommands().keySet(), WalletShell.OWN_COMMANDS), word, found);
      return;
    }
    CommandLine named = commands.subcommands().get(before.get(0).toLowerCase(Locale.ROOT));
    if (named == null) {
      return;
    }
    CommandSpec command = named.getCommandSpec();
    if (word.startsWith("-")) {
      offer(Lists.transform(command.options(), OptionSpec::longestName), word, found);
      return;
    }
    ArgSpec argument = expected(command, before);
    if (argument == null) {
      return;
    }
    String label = argument.paramLabel();
    if (argument.completionCandidates() != null) {
      offer(
          Iterables.transform(argument.completionCandidates(), WalletCompletion::folded),
          word,
          found);
    } else if (List.of(argument.auxiliaryTypes()).contains(Path.class)) {
      List<Candidate> files = new ArrayList<>();
      new Completers.FileNameCompleter().complete(reader, line, files);
      files.stream().filter(file -> starts(file.value(), word)).forEach(found::add);
    } else if (label.equals("NETWORK")) {
      offer(desk.book().settings().under(WalletPlace.SAVED), word, found);
    } else {
      subjects(word, label.contains("ADDRESS"), label.contains("HASH"), found);
    }
  }

  /** JLine's own would drop each candidate that does not hold the typed word. */
  CompletionMatcher matcher() {
    return new CompletionMatcherImpl() {
      private String typed = "";

      @Override
      protected void defaultMatchers(
          Map<LineReader.Option, Boolean> options,
          boolean prefix,
          CompletingParsedLine line,
          boolean caseInsensitive,
          int errors,
          String originalGroupName) {
        typed = line.word();
        exact = typed::equals;
        matchers = List.of(simpleMatcher(any -> true));
      }

      @Override
      public String getCommonPrefix() {
        String common = super.getCommonPrefix();
        return starts(common, typed) ? common : typed;
      }
    };
  }

  /** What the next word is for. */
  private static @Nullable ArgSpec expected(CommandSpec command, List<String> before) {
    int place = 0;
    OptionSpec open = null;
    for (String word : before.subList(1, before.size())) {
      OptionSpec option = command.optionsMap().get(word);
      place += open == null && !word.startsWith("-") ? 1 : 0;
      open = option != null && option.arity().min() > 0 ? option : null;
    }
    int index = place;
    return open != null
        ? open
        : command.positionalParameters().stream()
            .filter(one -> one.index().contains(index))
            .findFirst()
            .orElse(null);
  }

  private void subjects(String word, boolean addresses, boolean hashes, List<Candidate> found) {
    String network = desk.chosen().network();
    if (network == null) {
      return;
    }
    Notes notes = desk.book().notes(network).read();
    Set<Subject> known = new HashSet<>(desk.shown());
    known.addAll(Ledger.subjects(desk.book().cache(network)));
    notes.addresses().forEach(address -> known.add(new Subject(address, true)));
    notes.transactions().forEach(hash -> known.add(new Subject(hash, false)));
    for (Subject one : Sets.filter(known, any -> any.isAddress() ? addresses : hashes)) {
      String about = notes.find(Note.descriptionOf(one), one.id()).map(Note::value).orElse(null);
      if (starts(one.id(), word) || (about != null && folded(about).contains(folded(word)))) {
        String hint = about == null ? null : Text.harmless(Text.shortened(about));
        found.add(new Candidate(one.id(), Text.harmless(one.id()), null, hint, null, null, true));
      }
    }
  }

  private static void offer(Iterable<String> words, String typed, List<Candidate> found) {
    for (String word : words) {
      if (starts(word, typed)) {
        found.add(new Candidate(word));
      }
    }
  }

  private static boolean starts(String text, String start) {
    return folded(text).startsWith(folded(start));
  }

  private static String folded(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
