package dev.longshore.cli.ingest;

import dev.longshore.cli.state.StoredOptions;
import dev.longshore.core.options.Options;
import java.util.List;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * How one run reads its source.
 *
 * @param options all source options, including secrets and the command's defaults
 * @param stored the options to store for later runs
 * @param changes the differences between {@code stored} and the previous run
 */
record IngestConfig(
    String source, Options options, StoredOptions stored, List<OptionChange> changes) {

  IngestConfig withOptions(Options other) {
    return new IngestConfig(source, other, stored, changes);
  }

  /** Reads the whole source without writing anything. */
  Dataset<Row> readBatch(SparkSession spark) {
    DataFrameReader reader =
        spark
            .read()
            .format("cloudFiles")
            .options(IngestOptionsResolver.removeWriteOptions(options).asMap());
    return stored.findSchema().map(reader::schema).orElse(reader).load(source);
  }
}
