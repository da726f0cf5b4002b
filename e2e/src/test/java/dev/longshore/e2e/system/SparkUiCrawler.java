package dev.longshore.e2e.system;

import dev.longshore.e2e.system.driver.DriverCommands;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Crawls the Spark UI of a driver. */
final class SparkUiCrawler {
  private static final Pattern LINK = Pattern.compile("href=\"(/(?!static)[^\"#]*)");
  private static final Pattern ACTION_OR_SORT_LINK = Pattern.compile("kill|sort|pageSize");
  private static final Pattern APPLICATION = Pattern.compile("\"id\" : \"([^\"]+)\"");

  private final HttpClient http = HttpClient.newHttpClient();
  private final URI address;
  private final Map<String, String> pages = new TreeMap<>();

  private SparkUiCrawler(URI address) {
    this.address = address;
  }

  /** Every page that links lead to, and the data that the pages' scripts fetch, by path. */
  static Map<String, String> crawlPages(DriverProcess driver) {
    SparkUiCrawler ui =
        new SparkUiCrawler(URI.create(driver.runCommand(DriverCommands.getUiAddress())));
    ui.visitPage("/jobs/");
    String applications = "/api/v1/applications/";
    String id =
        APPLICATION
            .matcher(ui.fetchPage(applications))
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
    for (String data : List.of("environment", "jobs", "stages?details=true", "sql", "executors")) {
      ui.visitPage(applications + id + "/" + data);
    }
    return ui.pages;
  }

  private void visitPage(String path) {
    if (!pages.containsKey(path) && !ACTION_OR_SORT_LINK.matcher(path).find()) {
      String page = fetchPage(path);
      pages.put(path, page);
      LINK.matcher(page).results().forEach(link -> visitPage(link.group(1).replace("&amp;", "&")));
    }
  }

  private String fetchPage(String path) {
    HttpRequest request = HttpRequest.newBuilder(address.resolve(path)).build();
    HttpResponse<String> page =
        http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    Optional<String> redirect =
        page.headers().firstValue("Location").map(URI::create).map(SparkUiCrawler::getPathAndQuery);
    return redirect.isPresent() ? fetchPage(redirect.get()) : page.body();
  }

  private static String getPathAndQuery(URI page) {
    return page.getRawPath() + (page.getRawQuery() == null ? "" : "?" + page.getRawQuery());
  }
}
