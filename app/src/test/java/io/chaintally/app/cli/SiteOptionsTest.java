package io.chaintally.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chaintally.api.pages.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class SiteOptionsTest {
  @TempDir Path folder;

  @Test
  void theFileBrandsTheSite() throws IOException {
    Files.writeString(folder.resolve("acme.SVG"), "<svg/>");
    Path file =
        Files.writeString(
            folder.resolve("chaintally.yaml"),
            "site: {name: Acme, logo: acme.SVG, accent: '#0a7', backgroundDark: '#000000'}");
    List<String> flags = new ArrayList<>();
    ConfigFile.read(file, new CommandLine(new RunCommand()).getCommandSpec(), null)
        .get(0)
        .forEach((option, values) -> flags.add(option.longestName() + "=" + values.get(0)));

    Site site = site(flags.toArray(String[]::new));

    assertThat(site.name()).isEqualTo("Acme");
    assertThat(site.darkLogo().mediaType()).isEqualTo("image/svg+xml");
    assertThat(site.darkLogo().content().asCharSource(UTF_8).read()).isEqualTo("<svg/>");
    assertThat(site.colors().accent()).isEqualTo("#0a7");
    assertThat(site.colors().darkBackground()).isEqualTo("#000000");
  }

  @ParameterizedTest
  @CsvSource({
    "--site-accent=red;}, --site-accent takes a colour",
    "--site-name=, must not be empty",
    "--site-logo-dark=logo.html, --site-logo-dark takes a file that ends in",
    "--site-logo=missing.png, Cannot read missing.png"
  })
  void aMistakeIsNamed(String flag, String message) {
    assertThatThrownBy(() -> site(flag)).hasMessageContaining(message);
  }

  private static Site site(String... flags) {
    return CommandLine.populateCommand(new SiteOptions(), flags).site();
  }
}
