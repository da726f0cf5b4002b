package dev.longshore.table.write;

/** What a table format expects of its data files. */
public enum FileConvention {
  /** Partition columns are not stored. */
  DELTA,
  /** Partition columns are stored. */
  ICEBERG,
  /** Partition columns are not stored, and the footer holds Spark's schema. */
  PARQUET
}
