package dev.longshore.format.parquet;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.format.SessionSettings;
import dev.longshore.format.shim.ScalaCollections;
import dev.longshore.format.typed.ReaderSettings;
import java.io.Serializable;
import java.time.ZoneId;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.jspecify.annotations.Nullable;

/**
 * Determines the calendar of a file's dates and timestamps. Spark's files record it. For others the
 * configured mode applies, or else the writer decides: only parquet-mr may use either calendar, so
 * an ancient value in its files is ambiguous.
 *
 * @param impalaZone the zone for INT96 times that parquet-mr did not write, if conversion is
 *     enabled
 */
record RebaseModeResolver(
    @Nullable String dateMode, @Nullable String int96Mode, @Nullable ZoneId impalaZone)
    implements Serializable {
  /** The modes for one file. */
  record RebaseModes(RebaseSpec dates, RebaseSpec int96, @Nullable ZoneId int96Zone) {}

  static RebaseModeResolver of(
      SessionSettings settings, Options options, ReaderSettings readerSettings) {
    boolean convertsInt96 =
        Boolean.parseBoolean(
            readerSettings.getValue("spark.sql.parquet.int96TimestampConversion", "false"));
    return new RebaseModeResolver(
        readerSettings.findRebaseMode(
            options,
            FormatOptions.DATETIME_REBASE_MODE,
            "spark.sql.parquet.datetimeRebaseModeInRead"),
        readerSettings.findRebaseMode(
            options, FormatOptions.INT96_REBASE_MODE, "spark.sql.parquet.int96RebaseModeInRead"),
        convertsInt96 ? DateTimeUtils.getZoneId(settings.getTimeZoneId()) : null);
  }

  RebaseModes resolveModes(FileMetaData file) {
    boolean isJava = String.valueOf(file.getCreatedBy()).startsWith("parquet-mr");
    String writerMode = isJava ? "EXCEPTION" : "CORRECTED";
    scala.Function1<String, String> metadata =
        ScalaCollections.toScalaFunction(file.getKeyValueMetaData()::get);
    return new RebaseModes(
        DataSourceUtils.datetimeRebaseSpec(metadata, dateMode == null ? writerMode : dateMode),
        DataSourceUtils.int96RebaseSpec(metadata, int96Mode == null ? writerMode : int96Mode),
        isJava ? null : impalaZone);
  }
}
