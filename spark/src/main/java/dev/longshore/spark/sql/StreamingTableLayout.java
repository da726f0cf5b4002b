package dev.longshore.spark.sql;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.spark.sql.syntax.CreateStreamingTable;
import dev.longshore.spark.sql.syntax.TokenStream;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** The parts of a definition that a table and its checkpoint reflect, as normalized text. */
record StreamingTableLayout(
    List<String> columns,
    List<String> clauses,
    List<String> sources,
    List<String> propertyKeys,
    String comment) {
  private static final ObjectMapper JSON = new ObjectMapper();

  static StreamingTableLayout of(CreateStreamingTable statement) {
    return new StreamingTableLayout(
        statement.columns().values().stream().map(TokenStream::normalizeText).toList(),
        statement.layoutClauses().stream().map(TokenStream::normalizeText).toList(),
        statement.query().getSources(),
        List.copyOf(statement.properties().keySet()),
        Objects.requireNonNullElse(statement.comment(), ""));
  }

  static StreamingTableLayout fromJson(byte[] json) throws IOException {
    return JSON.readValue(json, StreamingTableLayout.class);
  }

  byte[] toJson() throws IOException {
    return JSON.writeValueAsBytes(this);
  }

  /** Describes a change to {@code next} that only a full refresh can apply. */
  Optional<String> findIncompatibleChange(StreamingTableLayout next) {
    if (!next.columns.containsAll(columns)) {
      return Optional.of("a declared column was changed or removed");
    } else if (!next.clauses.equals(clauses)) {
      return Optional.of("its partitioning, clustering or location has changed");
    }
    // The checkpoint identifies a source by its index, so a moved one would repeat its files.
    boolean hasSameOrder =
        next.sources.size() == sources.size()
            && IntStream.range(0, sources.size())
                .allMatch(index ->
                    next.sources.get(index).equals(sources.get(index))
                        || !sources.contains(next.sources.get(index)));
    return hasSameOrder
        ? Optional.empty()
        : Optional.of("streaming sources were added, removed or reordered");
  }
}
