package dev.longshore.bench;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.xxhash64;

import java.math.BigDecimal;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** An order-independent digest of a multiset of rows: the row count and the sum of row hashes. */
record RowDigest(long rowCount, BigDecimal hashSum) {
  static final RowDigest EMPTY = new RowDigest(0, BigDecimal.ZERO);

  static RowDigest of(Dataset<Row> rows, List<String> columns) {
    Column hash = xxhash64(columns.stream().map(name -> col(name)).toArray(Column[]::new));
    Row total = rows.agg(count("*"), sum(hash.cast("decimal(20,0)"))).first();
    return total.isNullAt(1) ? EMPTY : new RowDigest(total.getLong(0), total.getDecimal(1));
  }

  RowDigest plus(RowDigest other) {
    return new RowDigest(rowCount + other.rowCount, hashSum.add(other.hashSum));
  }

  void requireSame(RowDigest other, String workload) {
    Timing.checkState(
        rowCount > 0 && equals(other),
        "%s: the rows differ, %s against %s".formatted(workload, this, other));
  }
}
