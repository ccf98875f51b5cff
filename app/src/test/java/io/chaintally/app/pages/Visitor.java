package io.chaintally.app.pages;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import java.io.File;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Chromium, with a fresh profile for each test. A test fails if a page logs an error or asks
 * another server for anything.
 */
public final class Visitor
    implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback, AfterAllCallback {
  private final List<String> faults = new ArrayList<>();
  private Playwright playwright;
  private Browser browser;
  private Page page;
  private String server;

  @Override
  public void beforeAll(ExtensionContext context) {
    playwright =
        Playwright.create(
            new Playwright.CreateOptions()
                .setEnv(
                    Map.of(
                        "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD",
                        "1",
                        "PLAYWRIGHT_NODEJS_PATH",
                        onPath("node").toString())));
    Path chromium = onPath(System.getenv().getOrDefault("CHROMIUM_PROGRAM", "chromium"));
    browser =
        playwright.chromium().launch(new BrowserType.LaunchOptions().setExecutablePath(chromium));
    PlaywrightAssertions.setDefaultAssertionTimeout(30_000);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    faults.clear();
    page = browser.newPage();
    page.onPageError(faults::add);
    page.onConsoleMessage(
        message -> {
          // A page that is refused is logged too. Its status is the test's to check.
          boolean isOwnStatus =
              message.text().startsWith("Failed to load resource")
                  && message.location().startsWith(page.url() + ":");
          if (message.type().equals("error") && !isOwnStatus) {
            faults.add(message.text() + " at " + message.location());
          }
        });
    page.onRequest(
        request -> {
          // The date field's icon is a data URL of the browser's own.
          if (!request.url().startsWith(server + "/") && !request.url().startsWith("data:")) {
            faults.add("A request for " + request.url());
          }
        });
  }

  @Override
  public void afterEach(ExtensionContext context) {
    page.close();
    assertThat(faults).isEmpty();
  }

  @Override
  public void afterAll(ExtensionContext context) {
    playwright.close();
  }

  public void use(String serverUrl) {
    server = serverUrl;
  }

  public Page page() {
    return page;
  }

  public void open(String path) {
    open(path, 200);
  }

  void open(String path, int status) {
    assertThat(page.navigate(server + path).status()).as(path).isEqualTo(status);
  }

  /** Does something that leads to another page, and waits until that has loaded. */
  void leaveBy(Runnable action) {
    String before = page.url();
    action.run();
    page.waitForURL(url -> !url.equals(before));
  }

  void follow(String linkText) {
    leaveBy(
        () ->
            page.getByRole(AriaRole.LINK, new Page.GetByRoleOptions().setName(linkText))
                .first()
                .click());
  }

  void submit(String label, String value) {
    Locator field = page.getByLabel(label, new Page.GetByLabelOptions().setExact(true));
    field.fill(value);
    leaveBy(() -> field.press("Enter"));
  }

  /** The path and the query. */
  String address() {
    return page.url().substring(server.length());
  }

  /** The whole text of each match, also where the style sheet shortens it. */
  List<String> texts(String selector) {
    return page.locator(selector).allTextContents();
  }

  String text(String selector) {
    return page.locator(selector).textContent();
  }

  /** The value that stands under or beside a label. */
  String value(String label) {
    return text("dt:text-is('%s') + dd".formatted(label));
  }

  List<String> column(String table, String heading) {
    String all = "table[aria-label='%s'] ".formatted(table);
    List<String> headings = texts(all + "th");
    int index = Iterables.indexOf(headings, text -> text.startsWith(heading));
    assertThat(index).as("%s among %s", heading, headings).isNotNegative();
    return texts(all + "td:nth-child(%d)".formatted(index + 1));
  }

  void takePhone() {
    page.setViewportSize(360, 740);
  }

  void assertFitsTheScreen() {
    assertThat(page.evaluate("document.documentElement.scrollWidth <= innerWidth"))
        .as(address())
        .isEqualTo(true);
  }

  /** Reads a shown amount back into base units. Its symbol is ignored. */
  static BigInteger baseUnits(String shown, int decimals) {
    String number = shown.replaceFirst(" .*", "").replace(",", "").replace('−', '-');
    return new BigDecimal(number).movePointRight(decimals).toBigIntegerExact();
  }

  static List<BigInteger> baseUnits(List<String> shown, int decimals) {
    return Lists.transform(shown, each -> baseUnits(each, decimals));
  }

  static String grouped(long number) {
    return String.format(Locale.US, "%,d", number);
  }

  private static Path onPath(String program) {
    return Splitter.on(File.pathSeparator)
        .splitToStream(System.getenv("PATH"))
        .map(folder -> Path.of(folder).resolve(program))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> new AssertionError("Install " + program + ": it is not on the PATH"));
  }
}
