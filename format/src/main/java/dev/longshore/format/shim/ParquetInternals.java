package dev.longshore.format.shim;

import dev.longshore.core.Futures;
import java.io.Closeable;
import java.lang.reflect.Proxy;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.execution.datasources.parquet.SpecificParquetRecordReaderBase;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;

/** Initializes Spark's vectorized Parquet reader without letting it open the file by path. */
public final class ParquetInternals {
  private static final String ROW_GROUP_READER_CLASS =
      SpecificParquetRecordReaderBase.class.getName() + "$ParquetRowGroupReader";

  private static final DynamicMethod READ_NEXT_ROW_GROUP =
      DynamicMethod.ofMethod(ROW_GROUP_READER_CLASS, "readNextRowGroup");
  private static final DynamicMethod INITIALIZE =
      DynamicMethod.ofMethod(
          VectorizedParquetRecordReader.class.getName(),
          "initialize",
          MessageType.class,
          MessageType.class,
          Closeable.class,
          int.class);

  private ParquetInternals() {}

  /** Initializes {@code reader} with an empty schema, to read from {@code rowGroups}. */
  public static void initializeReader(
      VectorizedParquetRecordReader reader, Futures.IoSupplier<PageReadStore> rowGroups) {
    // The interface is not public, so only a proxy in its class loader can implement it.
    Class<?> type =
        Reflection.findClass(ROW_GROUP_READER_CLASS)
            .filter(found -> READ_NEXT_ROW_GROUP.isPresent())
            .orElseThrow(() -> SparkVersion.createMissingMemberError(ROW_GROUP_READER_CLASS));
    Object source =
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) ->
                method.getName().equals("readNextRowGroup") ? rowGroups.get() : null);
    MessageType noColumns = new MessageType("none");
    INITIALIZE.invoke(reader, noColumns, noColumns, source, 0);
  }
}
