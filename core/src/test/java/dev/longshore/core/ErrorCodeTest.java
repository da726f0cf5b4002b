package dev.longshore.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ErrorCodeTest {
  private static final String HEADER =
      """
      <!-- Generated from dev.longshore.core.ErrorCode; see ErrorCodeTest. -->
      # Error classes

      A message starts with its error class in brackets, and then names the file or option and the
      remedy. [Programs](api.md#errors) should match on the class, because the text can change.

      | Error class | Meaning |
      |---|---|
      """;

  @Test
  void errorsPageMatchesTheEnum() throws IOException {
    StringBuilder expected = new StringBuilder(HEADER);
    for (ErrorCode code : ErrorCode.values()) {
      expected.append("| `%s` | %s |\n".formatted(code.getErrorClass(), code.getDescription()));
    }
    Path page = Path.of(System.getProperty("longshore.root"), "docs/errors.md");
    if (Boolean.getBoolean("longshore.rewrite")) {
      Files.writeString(page, expected);
    }
    assertThat(page)
        .as("regenerate it: mvn -pl core test -Dtest=ErrorCodeTest -Dlongshore.rewrite")
        .hasContent(expected.toString());
  }

  @Test
  void messageStartsWithTheErrorClassAndSubclass() {
    ErrorCode code = ErrorCode.fromErrorClass("CF_FAILED_TO_INFER_SCHEMA.OTHER");
    assertThat(new CloudFilesException(code, "Detail.", new IOException()).withoutCause())
        .hasMessage("[CF_FAILED_TO_INFER_SCHEMA.OTHER] Detail.")
        .hasNoCause();
  }
}
