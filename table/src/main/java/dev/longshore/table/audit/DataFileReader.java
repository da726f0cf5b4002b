package dev.longshore.table.audit;

import dev.longshore.core.store.Location;
import dev.longshore.format.parquet.ParquetCodecs;
import dev.longshore.hadoop.FileSystems;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.ColumnReadStore;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.util.HadoopCodecs;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** Reads the stored values and levels of a table's Parquet file, without interpreting them. */
final class DataFileReader implements Closeable {
  private final ParquetFileReader file;

  DataFileReader(Location location, Configuration hadoop) throws IOException {
    file =
        ParquetFileReader.open(
            createInputFile(location, hadoop),
            HadoopReadOptions.builder(hadoop)
                .usePageChecksumVerification()
                .withCodecFactory(
                    new ParquetCodecs(
                        HadoopCodecs.newFactory(hadoop, 0), codec -> "of " + location))
                .build());
  }

  private static InputFile createInputFile(Location location, Configuration hadoop)
      throws IOException {
    if (location.isLocal()) {
      return new LocalInputFile(Path.of("/" + location.key()));
    }
    Configuration withSchemes = new Configuration(hadoop);
    FileSystems.addS3Schemes(withSchemes);
    return HadoopInputFile.fromPath(FileSystems.toPath(location), withSchemes);
  }

  FileMetaData getMetadata() {
    return file.getFileMetaData();
  }

  List<BlockMetaData> getRowGroups() {
    return file.getRowGroups();
  }

  long getRowCount() {
    return file.getRecordCount();
  }

  /** Loads the columns of {@code projection}. The row group must have rows. */
  ColumnReadStore readRowGroup(int index, MessageType projection) throws IOException {
    file.setRequestedSchema(projection);
    return new ColumnReadStoreImpl(
        file.readRowGroup(index),
        new UnusedConverter(projection),
        projection,
        getMetadata().getCreatedBy());
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /** The library's column readers require converters, although no value is passed to them. */
  private static final class UnusedConverter extends GroupConverter {
    private final GroupType type;

    UnusedConverter(GroupType type) {
      this.type = type;
    }

    @Override
    public Converter getConverter(int fieldIndex) {
      Type field = type.getType(fieldIndex);
      return field.isPrimitive()
          ? new PrimitiveConverter() {}
          : new UnusedConverter(field.asGroupType());
    }

    @Override
    public void start() {}

    @Override
    public void end() {}
  }
}
