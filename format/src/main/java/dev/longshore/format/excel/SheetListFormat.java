package dev.longshore.format.excel;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.format.DecodeListener;
import dev.longshore.format.Decoder;
import dev.longshore.format.DecoderFactory;
import dev.longshore.format.FileInput;
import dev.longshore.format.FixedSchemaInferrer;
import dev.longshore.format.Format;
import dev.longshore.format.ReadSpec;
import dev.longshore.format.SchemaInferrer;
import dev.longshore.format.SessionSettings;
import dev.longshore.format.excel.Workbook.Sheet;
import dev.longshore.format.schema.SingleVariantSchema;
import dev.longshore.format.schema.StructTypes;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The format {@code excel} with {@code operation = listSheets}: a row for each sheet. */
final class SheetListFormat implements Format {
  private static final StructType SCHEMA =
      StructTypes.EMPTY
          .add("sheetIndex", DataTypes.LongType)
          .add("sheetName", DataTypes.StringType);

  @Override
  public void validateOptions(SessionSettings settings, Options options) {
    SingleVariantSchema.checkOptionUnset(options);
  }

  @Override
  public Optional<StructType> getFixedSchema() {
    return Optional.of(SCHEMA);
  }

  @Override
  public SchemaInferrer createInferrer(SessionSettings settings, Options options) {
    return new FixedSchemaInferrer(SCHEMA);
  }

  @Override
  public DecoderFactory createDecoderFactory(SessionSettings settings, ReadSpec spec) {
    for (StructField field : spec.dataSchema().fields()) {
      if (Stream.of(SCHEMA.fields()).noneMatch(known -> isSameColumn(known, field))) {
        throw new CloudFilesException(
            ErrorCode.CF_INVALID_SCHEMA,
            "listSheets has no column %s. Remove it; the columns are %s."
                .formatted(field.toDDL(), SCHEMA.toDDL()));
      }
    }
    return new SheetListDecoders(spec);
  }

  private static boolean isSameColumn(StructField one, StructField other) {
    return one.name().equalsIgnoreCase(other.name()) && one.dataType().equals(other.dataType());
  }

  private record SheetListDecoders(ReadSpec spec) implements DecoderFactory {
    @Override
    public OutputKind getOutputKind() {
      return OutputKind.ROWS;
    }

    @Override
    public boolean canSplit(FileStore store, FileInfo file) {
      return false;
    }

    @Override
    public Decoder createDecoder(DecodeListener listener) {
      return new Decoder.RowBased() {
        private Iterator<Sheet> sheets = Collections.emptyIterator();

        @Override
        public void open(FileInput input) throws IOException {
          try (Workbook workbook = Workbooks.openWorkbook(input, spec.options())) {
            sheets = workbook.getSheets().iterator();
          }
        }

        @Override
        public @Nullable InternalRow nextRow() {
          return sheets.hasNext() ? createRow(sheets.next()) : null;
        }

        @Override
        public void close() {}
      };
    }

    private InternalRow createRow(Sheet sheet) {
      Object index = (long) sheet.index();
      Object name = UTF8String.fromString(sheet.name());
      return new GenericInternalRow(
          Stream.of(spec.output().fields())
              .map(field -> field.dataType() instanceof LongType ? index : name)
              .toArray());
    }
  }
}
