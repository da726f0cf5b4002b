package dev.longshore.format.value;

import org.apache.spark.sql.types.DataType;

/** Accumulates the values of one scalar field in one file split. */
public interface ScalarSampler {
  /** How a value is written, which restricts the types that can read it. */
  enum Syntax {
    /** Untyped text, as in CSV and XML. */
    TEXT,
    JSON_NUMBER,
    JSON_BOOLEAN,
    JSON_STRING
  }

  /** Whether further values can change the result. */
  boolean isOpen();

  /** Adds UTF-8 text that is not blank and has no surrounding white space. */
  default void addValue(byte[] text, int from, int to) {
    addValue(Syntax.TEXT, text, from, to);
  }

  void addValue(Syntax syntax, byte[] text, int from, int to);

  /** Whether adding the value would only {@linkplain #countCoveredValue count} it. */
  boolean coversValue(Syntax syntax, byte[] text, int from, int to);

  /** The same for the JSON number that {@code parser} has just parsed. */
  default boolean coversNumber(NumberParser parser, byte[] text, int from, int to) {
    return coversValue(Syntax.JSON_NUMBER, text, from, to);
  }

  /** Adds a value that this sampler covers. */
  default void countCoveredValue() {}

  /** A provisional type for {@link TypeMerger}; the null type if no value has an effect. */
  DataType toType();
}
