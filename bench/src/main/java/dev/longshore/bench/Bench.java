package dev.longshore.bench;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/** {@code bin/bench}: runs the chosen suites and prints their rows as a Markdown table. */
public final class Bench {
  private static final String USAGE =
      """
      Usage: bin/bench [FLAG...] [SUITE...]
        SUITE                 one of those below; all by default
        --scale FACTOR        shrinks or grows every input; targets are judged only at 1
        --only REGEX          the rows of the formats and load suites whose names hold a match
        --plot FILE.svg       where the s3 suite draws its plot
        --baseline LAUNCHER   bin/longshore of another build, for the load suite's small files
        --baseline-java HOME  the JAVA_HOME of that build
        --generate            only generates the inputs that the suites keep in .tools/bench
      """;

  /** The suites that keep large inputs, and measure nothing under {@code --generate}. */
  private static final Set<String> GENERATING_SUITES =
      Set.of("load", "formats", "files", "directories", "cleanup");

  /** A group of related measurements. */
  @FunctionalInterface
  interface Suite {
    void run(BenchmarkEnvironment environment) throws Exception;
  }

  private Bench() {}

  public static void main(String[] arguments) throws Exception {
    Map<String, String> flags =
        new HashMap<>(
            Map.of(
                "--scale",
                "1",
                "--only",
                "",
                "--plot",
                "",
                "--baseline",
                "",
                "--baseline-java",
                ""));
    Map<String, Suite> suites = createSuites(flags);
    List<String> selectedNames = new ArrayList<>();
    boolean generatesOnly = false;
    for (Iterator<String> remainingArguments = List.of(arguments).iterator();
        remainingArguments.hasNext(); ) {
      String argument = remainingArguments.next();
      if (flags.containsKey(argument) && remainingArguments.hasNext()) {
        flags.put(argument, remainingArguments.next());
      } else if (argument.equals("--generate")) {
        generatesOnly = true;
      } else if (suites.containsKey(argument)) {
        selectedNames.add(argument);
      } else {
        System.err.println(USAGE + "Suites: " + String.join(", ", suites.keySet()));
        System.exit(2);
      }
    }
    int status = 0;
    try (BenchmarkEnvironment environment =
        new BenchmarkEnvironment(
            Double.parseDouble(flags.getOrDefault("--scale", "1")),
            Pattern.compile(flags.getOrDefault("--only", "")),
            generatesOnly)) {
      for (String name : selectedNames.isEmpty() ? suites.keySet() : selectedNames) {
        if (!generatesOnly || GENERATING_SUITES.contains(name)) {
          status |= runSuite(requireNonNull(suites.get(name)), environment);
        }
      }
    }
    System.exit(status);
  }

  /** {@code flags} is read when a suite runs. */
  private static Map<String, Suite> createSuites(Map<String, String> flags) {
    Map<String, Suite> suites = new LinkedHashMap<>();
    suites.put(
        "load",
        environment ->
            new LoadSuite(
                    environment,
                    flags.getOrDefault("--baseline", ""),
                    flags.getOrDefault("--baseline-java", ""))
                .run());
    suites.put("formats", environment -> new FormatSuite(environment).run());
    suites.put("files", environment -> new ManyFilesSuite(environment).run());
    suites.put("directories", environment -> new ManyDirectoriesSuite(environment).run());
    suites.put("cleanup", environment -> new CleanupSuite(environment).run());
    suites.put(
        "s3", environment -> new S3Suite(environment, flags.getOrDefault("--plot", "")).run());
    suites.put("events", environment -> new EventSuite(environment).run());
    suites.put("commands", environment -> new CommandSuite(environment).run());
    suites.put("scale", environment -> new ScaleSuite(environment).run());
    suites.put("inputs", environment -> new InputsSuite(environment).run());
    suites.put("feed", environment -> new FeedSuite(environment).run());
    return suites;
  }

  /** Returns 1 if the suite fails, so that the remaining suites still run. */
  private static int runSuite(Suite suite, BenchmarkEnvironment environment) {
    try {
      suite.run(environment);
      return 0;
    } catch (Exception e) {
      LoggerFactory.getLogger(Bench.class).error("A suite failed", e);
      return 1;
    }
  }
}
