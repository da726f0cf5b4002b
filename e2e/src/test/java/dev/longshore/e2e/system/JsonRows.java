package dev.longshore.e2e.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.core.Futures;
import java.util.List;

/** Compares rows as multisets, so that duplicates are detected, ignoring column order. */
final class JsonRows {
  private static final ObjectMapper JSON = new ObjectMapper();

  private JsonRows() {}

  static void assertSameRows(List<String> actual, List<String> expected) {
    assertThat(parseRows(actual)).containsExactlyInAnyOrderElementsOf(parseRows(expected));
  }

  static List<JsonNode> parseRows(List<String> rows) {
    return rows.stream().map(row -> Futures.callUnchecked(() -> JSON.readTree(row))).toList();
  }
}
