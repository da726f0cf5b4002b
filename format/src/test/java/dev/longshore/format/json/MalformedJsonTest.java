package dev.longshore.format.json;

import static dev.longshore.format.TextReaderFixture.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.format.TextReaderFixture;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MalformedJsonTest {
  private final TextReaderFixture read = json().declaredSchema("n INT, _corrupt_record STRING");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"n\":2",
        "{\"n\":",
        "{\"n\":2,\"s\":\"open",
        "{\"n\":2,\"xs\":[",
        "{\"n\":2,}",
        "{",
        "}",
        "[1,2]",
        "\"text\"",
        "42",
        "null",
        "2024-05-01 INFO started",
        "\0\0\0\0{\"n\":2}"
      })
  void malformedLineDoesNotAffectAdjacentRecords(String line) {
    assertThat(read.readRows("{\"n\":1}\n" + line + "\n{\"n\":3}\n{\"n\":4}"))
        .containsExactly("1|null", "null|" + line, "3|null", "4|null");
    assertThat(read.readRows("{\"n\":1}\r\n" + line)).containsExactly("1|null", "null|" + line);
  }

  @Test
  void consecutiveTruncatedLinesDoNotExceedNestingLimit() {
    List<String> rows = read.readRows("{\"xs\":[\n".repeat(600) + "{\"n\":1}");

    assertThat(rows).hasSize(601).containsOnly("null|{\"xs\":[", "1|null");
  }

  @Test
  void malformedPrettyPrintedObjectIsOneCorruptRecord() {
    String malformed = "{\n    \"n\": 2,\n    \"in\": {\n      \"n\": oops\n    }\n  }";

    assertThat(read.readRows("[\n  {\"n\":1},\n  " + malformed + ",\n  {\"n\":3}\n]"))
        .containsExactly("1|null", "null|" + malformed, "3|null");
  }

  @Test
  void malformedArrayElementIncludesRemainderOfLine() {
    assertThat(read.readRows("[{\"n\":1},{\"n\":x},{\"n\":3}]\n{\"n\":4}"))
        .containsExactly("1|null", "null|{\"n\":x},{\"n\":3}]", "4|null");
  }

  @Test
  void nonObjectElementIsSeparateCorruptRecord() {
    assertThat(read.readRows("[{\"n\":1},null,7,\"a,b\",[2],{\"n\":3}]"))
        .containsExactly("1|null", "null|null", "null|7", "null|\"a,b\"", "null|[2]", "3|null");
  }

  @Test
  void truncatedArrayProducesCorruptRecord() {
    assertThat(read.readRows("[{\"n\":1},{\"n\":2}")).containsExactly("1|null", "2|null", "null|[");
  }

  @Test
  void malformedRecordValuesAreRolledBack() {
    assertThat(
            json()
                .storedSchema("a STRUCT<k:INT,j:INT>, xs ARRAY<INT>")
                .selectColumns("a", "xs")
                .readRows("{'a':{'k':1},'xs':[1,2],\n{'a':{'j':2},'xs':[3]}"))
        .containsExactly("null|null", "{null|2}|[3]");
  }
}
