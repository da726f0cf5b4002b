package dev.longshore.format.json;

import com.fasterxml.jackson.core.JsonParser;
import dev.longshore.format.value.MutableColumnVector;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads JSON values of one type into a column. */
@FunctionalInterface
interface JsonFieldReader {
  /**
   * Reads the value that starts at the current token, through its last token.
   *
   * @return the JSON to rescue: the whole value if the row stays null, or else some of its nested
   *     fields; null if the column stores all of it
   */
  @Nullable String read(JsonParser parser, MutableColumnVector column, int row) throws IOException;

  /** Creates the fast path, which stores in {@code column} what {@link #read} would. */
  default ValueScanner createScanner(MutableColumnVector column) {
    return ValueScanner.NONE;
  }
}
