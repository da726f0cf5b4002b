package dev.longshore.bench;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** Runs DuckDB on the same files, in this process. */
final class DuckDb {
  private DuckDb() {}

  /** Times a count of every column, which parses all values without transferring them. */
  static double measureSeconds(BenchmarkSource source, long rows) throws Exception {
    String columns =
        Stream.of(StructType.fromDDL(source.schema()).fields())
            .map(field -> "'%s': '%s'".formatted(field.name(), toDuckDbType(field.dataType())))
            .collect(Collectors.joining(", "));
    String query =
        "SELECT count(*), count(COLUMNS(*)) FROM read_%s(?, columns = {%s}, %s)"
            .formatted(
                source.format(),
                columns,
                source.format().equals("csv")
                    ? "header = true, auto_detect = false"
                    : "format = 'newline_delimited'");
    try (Connection connection = openConnection();
        PreparedStatement statement = connection.prepareStatement(query)) {
      statement.setString(1, source.path() + "/*");
      return Timing.measureWarm(() -> {
        try (ResultSet counts = statement.executeQuery()) {
          Timing.checkState(counts.next() && counts.getLong(1) == rows, "DuckDB read other rows");
        }
      });
    }
  }

  /** Infers the schema and writes Parquet with DuckDB's fastest settings, in a new database. */
  static void copyToParquet(BenchmarkSource source, Path outputDirectory) throws SQLException {
    try (Connection connection = openConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("SET preserve_insertion_order = false");
      statement.execute(
          "COPY (FROM read_%s(%s)) TO %s (FORMAT parquet, PER_THREAD_OUTPUT)"
              .formatted(
                  source.format(),
                  toLiteral(source.path() + "/*"),
                  toLiteral(outputDirectory.toString())));
    }
  }

  static String getVersion() throws SQLException {
    try (Connection connection = openConnection()) {
      return connection.getMetaData().getDatabaseProductVersion();
    }
  }

  private static Connection openConnection() throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    return DriverManager.getConnection("jdbc:duckdb:", settings);
  }

  private static String toLiteral(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  private static String toDuckDbType(DataType type) {
    if (type instanceof StructType struct) {
      return Stream.of(struct.fields())
          .map(field -> "\"%s\" %s".formatted(field.name(), toDuckDbType(field.dataType())))
          .collect(Collectors.joining(", ", "STRUCT(", ")"));
    }
    return type instanceof ArrayType array ? toDuckDbType(array.elementType()) + "[]" : type.sql();
  }
}
