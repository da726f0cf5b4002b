package dev.longshore.format.schema;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.longshore.format.TestFiles;
import dev.longshore.format.TestRows;
import dev.longshore.spark.TestSpark;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.streaming.StreamingQueryException;

/** A directory and a checkpoint, read through the real source one run at a time. */
final class StreamSchemaFixture {
  static final String RESCUE = ",_rescued_data:string";

  private final String format;
  private final Path root;
  private final Map<String, String> options = new HashMap<>();
  private String declared;
  private int fileCount;

  StreamSchemaFixture(String format, Path root) {
    this.format = format;
    this.root = root;
    options.put("cloudFiles.schemaLocation", root.resolve("checkpoint").toString());
  }

  StreamSchemaFixture option(String key, String value) {
    options.put(key, value);
    return this;
  }

  StreamSchemaFixture mode(String evolution) {
    return option("cloudFiles.schemaEvolutionMode", evolution);
  }

  StreamSchemaFixture hints(String hints) {
    return option("cloudFiles.schemaHints", hints);
  }

  StreamSchemaFixture inferTypes() {
    return option("cloudFiles.inferColumnTypes", "true");
  }

  StreamSchemaFixture declareSchema(String ddl) {
    declared = ddl;
    return this;
  }

  StreamSchemaFixture addFile(String... lines) {
    return addFileIn("", lines);
  }

  StreamSchemaFixture addFileIn(String directory, String... lines) {
    TestFiles.writeFile(createNextFilePath(directory), lines);
    return this;
  }

  /** Adds a file that Spark writes from a query's select list. */
  StreamSchemaFixture addSelect(String select) throws IOException {
    return addSelectIn("", select);
  }

  StreamSchemaFixture addSelectIn(String directory, String select) throws IOException {
    Path out = root.resolve("written");
    TestSpark.getSession()
        .sql("SELECT " + select)
        .write()
        .format(format)
        .options(options)
        .option("header", true)
        .mode("overwrite")
        .save(out.toString());
    try (DirectoryStream<Path> parts = Files.newDirectoryStream(out, "part-*")) {
      TestFiles.writeFile(
          createNextFilePath(directory), Files.readAllBytes(parts.iterator().next()));
    }
    return this;
  }

  /** Infers and stores the schema from the current files, and then deletes them unread. */
  StreamSchemaFixture storeInferredSchema() throws IOException {
    loadStream();
    try (Stream<Path> paths = Files.walk(root.resolve("in"))) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        Files.delete(file);
      }
    }
    return this;
  }

  Path getVersionFile(int number) {
    return root.resolve("checkpoint/_schemas/" + number);
  }

  Dataset<Row> loadStream() {
    DataStreamReader reader = TestSpark.newStreamReader(format).options(options);
    return (declared == null ? reader : reader.schema(declared))
        .load(root.resolve("in").toString());
  }

  String formatColumns() {
    return SchemaFixture.formatColumns(loadStream().schema());
  }

  /** The rows of one run, with P for the path of a rescued file. */
  List<String> runStream(String... select) throws StreamingQueryException {
    String path = "\"_file_path\":\"" + Pattern.quote("file:" + root) + "/in/[^\"]+\"";
    return TestSpark.runAvailableNow(
            select.length == 0 ? loadStream() : loadStream().selectExpr(select),
            root.resolve("checkpoint"))
        .stream()
        .map(row -> TestRows.formatRow(row).replaceAll(path, "P"))
        .toList();
  }

  /** The error of a run that must fail. */
  StreamingQueryException runExpectingFailure(String... select) {
    return catchThrowableOfType(StreamingQueryException.class, () -> runStream(select));
  }

  private Path createNextFilePath(String directory) {
    return root.resolve("in").resolve(directory).resolve("f" + fileCount++ + "." + format);
  }
}
