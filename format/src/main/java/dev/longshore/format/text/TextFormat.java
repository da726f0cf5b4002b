package dev.longshore.format.text;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.format.DecodeListener;
import dev.longshore.format.Decoder;
import dev.longshore.format.DecoderFactory;
import dev.longshore.format.FixedSchemaInferrer;
import dev.longshore.format.Format;
import dev.longshore.format.ReadSpec;
import dev.longshore.format.SchemaInferrer;
import dev.longshore.format.SessionSettings;
import dev.longshore.format.schema.SingleVariantSchema;
import dev.longshore.format.schema.StructTypes;
import java.io.IOException;
import java.util.Optional;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** {@code cloudFiles.format = text}. */
public final class TextFormat implements Format {
  private static final StructType SCHEMA = StructTypes.EMPTY.add("value", DataTypes.StringType);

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
    StructField[] columns = spec.dataSchema().fields();
    if (columns.length != 1 || !(columns[0].dataType() instanceof StringType)) {
      throw new CloudFilesException(
          ErrorCode.CF_INVALID_SCHEMA,
          "Text has one STRING column, not %s. Remove the schema or its hints, and convert the value in the query."
              .formatted(spec.dataSchema().toDDL()));
    }
    return new TextDecoderFactory(spec);
  }

  private record TextDecoderFactory(ReadSpec spec) implements DecoderFactory {

    @Override
    public boolean canSplit(FileStore store, FileInfo file) throws IOException {
      return new TextRecordCursor(spec.options()).canSplit(store, file);
    }

    @Override
    public Decoder createDecoder(DecodeListener listener) {
      return new TextDecoder(new TextRecordCursor(spec.options()), spec.output());
    }
  }
}
