package dev.longshore.format.typed;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.Futures;
import dev.longshore.core.store.Location;
import dev.longshore.format.DecodeListener;
import dev.longshore.format.FileInput;
import dev.longshore.format.ReadSpec;
import dev.longshore.format.schema.SchemaChange;
import dev.longshore.format.schema.SchemaMerger;
import dev.longshore.format.schema.StructTypes;
import java.io.Closeable;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The current file of a decoder: opens it, checks its schema and classifies its failures. */
final class FileCursor implements Closeable {
  private static final int MAX_CACHED_MAPPINGS = 64;

  private final TypedDecoderFactory decoders;
  private final TypedReader reader;
  private final DecodeListener listener;
  private final IdentityHashMap<StructType, FileSchemaMapping> mappings = new IdentityHashMap<>();
  private @Nullable SeekableFileStream bytes;
  private @Nullable Location location;

  FileCursor(TypedDecoderFactory decoders, TypedReader reader, DecodeListener listener) {
    this.decoders = decoders;
    this.reader = reader;
    this.listener = listener;
  }

  /** Opens a file and returns its mapping; null for an empty file, which has no rows. */
  @Nullable FileSchemaMapping openFile(FileInput input) throws IOException {
    SeekableFileStream file = new SeekableFileStream(input);
    bytes = file;
    if (file.getLength() == 0) {
      return null;
    }
    FileSchemaMapping mapping = getMapping(callReader(() -> NestingLimit.openFile(reader, file)));
    location = input.location();
    mapping.startFile(location);
    return callReader(() -> {
      reader.setFilters(
          reader.isPositional() ? List.of() : mapping.getFilters(reader.statisticsRevealNaN()));
      reader.selectFields(mapping.getSelectedFields());
      return mapping;
    });
  }

  void reportSkippedRows() {
    listener.onSkippedRows(reader.getSkippedRowCount());
  }

  <T> T callReader(Futures.IoSupplier<T> call) throws IOException {
    try {
      return call.get();
    } catch (Exception
        | LinkageError e) { // Scala throws checked exceptions without declaring them.
      throw requireNonNull(bytes).classifyFailure(e);
    }
  }

  @Nullable InternalRow convertRow(FileSchemaMapping mapping, InternalRow stored)
      throws IOException {
    return mapping.convertRow(stored, requireNonNull(location), listener);
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }

  private FileSchemaMapping getMapping(StructType schema) throws IOException {
    FileSchemaMapping mapping = mappings.get(schema);
    if (mapping == null) {
      StructType file =
          callReader(() -> {
            NestingLimit.checkSchema(schema);
            return StructTypes.normalizeFields(schema);
          });
      ReadSpec spec = decoders.plan().spec();
      if (reader.isPositional() && spec.isDeclared()) {
        file = renameFields(file, spec.dataSchema());
      }
      if (decoders.plan().failsOnNewFields()) {
        checkSchemaUnchanged(file);
      }
      if (mappings.size() == MAX_CACHED_MAPPINGS) {
        mappings.clear();
      }
      mapping = new FileSchemaMapping(decoders, file);
      mappings.put(schema, mapping);
    }
    return mapping;
  }

  /** Uses the merger of schema evolution, so that the reported change is the one it will make. */
  private void checkSchemaUnchanged(StructType file) {
    ReadSpec spec = decoders.plan().spec();
    SchemaMerger merger = decoders.merger();
    String rescueColumn = Objects.requireNonNullElse(spec.rescueColumn(), "");
    StructType data =
        StructTypes.filterFields(
            LogicalType.toColumnTypes(file),
            field ->
                !decoders.isPartitionColumn(field.name())
                    && !merger.caseSensitivity().isSameName(field.name(), rescueColumn));
    SchemaChange change =
        SchemaChange.from(
            spec.dataSchema(),
            TypedSchemaInferrer.removeNullFields(merger.mergeSchema(spec.dataSchema(), data)));
    if (change.findChangeType().isPresent()) {
      throw listener.createSchemaChangeError(
          change.findChangeType().get(), DecodeListener.Scope.FILE, change.formatPaths());
    }
  }

  private static StructType renameFields(StructType file, StructType columns) {
    StructField[] fields = file.fields().clone();
    for (int i = 0; i < Math.min(fields.length, columns.fields().length); i++) {
      StructField column = columns.fields()[i];
      fields[i] =
          StructTypes.createField(
              column.name(), renameNestedFields(fields[i].dataType(), column.dataType()));
    }
    return new StructType(fields);
  }

  private static DataType renameNestedFields(DataType stored, DataType column) {
    if (stored instanceof StructType from && column instanceof StructType to) {
      return renameFields(from, to);
    } else if (stored instanceof ArrayType from && column instanceof ArrayType to) {
      return new ArrayType(renameNestedFields(from.elementType(), to.elementType()), true);
    } else if (stored instanceof MapType from && column instanceof MapType to) {
      return new MapType(
          from.keyType(), renameNestedFields(from.valueType(), to.valueType()), true);
    }
    return stored;
  }
}
