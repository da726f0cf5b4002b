package dev.longshore.table.write;

import dev.longshore.format.value.MutableColumnVector;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Rows in the table's columns and types. Each column has its own mapping to rows of its vector. */
final class VectorBatch {
  static final int MAX_ROW_COUNT = 4096;

  /** The mapping of a vector that holds the batch's rows in order. */
  static final int[] SEQUENTIAL_ROWS = IntStream.range(0, MAX_ROW_COUNT).toArray();

  /** The mapping of a vector whose first row holds the value of every row. */
  static final int[] CONSTANT_ROWS = new int[MAX_ROW_COUNT];

  final MutableColumnVector[] vectors;
  final int[][] rows;
  int rowCount;

  VectorBatch(int columnCount) {
    this.vectors = new MutableColumnVector[columnCount];
    this.rows = new int[columnCount][];
  }

  /** Refers to the first {@code count} rows of the fields of {@code struct}. */
  void setFields(MutableColumnVector struct, int count) {
    for (int column = 0; column < vectors.length; column++) {
      vectors[column] = struct.getChild(column);
    }
    Arrays.fill(rows, SEQUENTIAL_ROWS);
    rowCount = count;
  }
}
