package dev.longshore.format.typed;

import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.format.FileInput;
import dev.longshore.format.SchemaInferrer;
import dev.longshore.format.SessionSettings;
import dev.longshore.format.schema.SchemaMerger;
import dev.longshore.format.schema.StructTypes;
import dev.longshore.format.value.TypeMerger;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Infers a schema by merging the schemas that files store. */
final class TypedSchemaInferrer implements SchemaInferrer {
  private static final long serialVersionUID = 1L;

  private final TypedReader.Factory readers;
  private final Options options;
  private final SchemaMerger merger;
  private final @Nullable StructType known;

  /** Always empty when this object is serialized. */
  private final Queue<SchemaReader> idleReaders = new ConcurrentLinkedQueue<>();

  TypedSchemaInferrer(SessionSettings settings, Options options, TypedReader.Factory readers) {
    this(readers, options, SchemaMerger.of(settings, options), null);
  }

  private TypedSchemaInferrer(
      TypedReader.Factory readers,
      Options options,
      SchemaMerger merger,
      @Nullable StructType known) {
    this.readers = readers;
    this.options = options;
    this.merger = merger;
    this.known = known;
  }

  /** Removes the fields of the null type, except from a struct that has no other field. */
  static StructType removeNullFields(StructType struct) {
    List<StructField> fields =
        Stream.of(struct.fields())
            .filter(field -> !(field.dataType() instanceof NullType))
            .map(field -> StructTypes.withType(field, removeNestedNullFields(field.dataType())))
            .toList();
    return fields.isEmpty() ? struct : StructTypes.of(fields);
  }

  @Override
  public StructType sampleFile(FileInput file) throws IOException {
    SchemaReader reader = Objects.requireNonNullElseGet(idleReaders.poll(), SchemaReader::new);
    try (SeekableFileStream stream = new SeekableFileStream(file)) {
      try {
        StructType sample = reader.readSchema(stream);
        idleReaders.add(reader);
        return sample;
      } catch (Exception | LinkageError e) { // Scala throws undeclared checked exceptions.
        throw stream.classifyFailure(e);
      }
    }
  }

  @Override
  public StructType mergeSamples(StructType earlier, StructType later) {
    return TypeMerger.forStoredTypes(options).mergeColumns(earlier, later);
  }

  @Override
  public StructType finishSchema(StructType merged) {
    // A stored type is final, so a null-typed field is added once a file shows its real type.
    boolean addsFields =
        known != null || (options.isSet(SchemaOptions.SCHEMA_LOCATION) && isEvolving());
    return StructTypes.withNullsAsStrings(
        StructTypes.normalizeFields(addsFields ? removeNullFields(merged) : merged));
  }

  @Override
  public SchemaInferrer withKnownSchema(StructType schema) {
    return new TypedSchemaInferrer(readers, options, merger, schema);
  }

  @Override
  public boolean readsContent() {
    return false;
  }

  private boolean isEvolving() {
    return options
        .find(SchemaOptions.SCHEMA_EVOLUTION_MODE)
        .map(mode ->
            mode == SchemaOptions.EvolutionMode.ADD_NEW_COLUMNS
                || mode == SchemaOptions.EvolutionMode.ADD_NEW_COLUMNS_WITH_TYPE_WIDENING)
        .orElse(true);
  }

  private static DataType removeNestedNullFields(DataType type) {
    if (type instanceof ArrayType array) {
      return new ArrayType(removeNestedNullFields(array.elementType()), true);
    }
    return type instanceof StructType struct ? removeNullFields(struct) : type;
  }

  /** Converting a schema costs more than reading it, so consecutive equal schemas share one. */
  private final class SchemaReader {
    private final TypedReader reader = readers.createReader();
    private StructType stored = StructTypes.EMPTY;
    private StructType sample = StructTypes.EMPTY;

    StructType readSchema(SeekableFileStream stream) throws IOException {
      try (reader) {
        StructType next = NestingLimit.openFile(reader, stream);
        if (!stored.equals(next)) {
          NestingLimit.checkSchema(next);
          stored = next;
          StructType columns = StructTypes.normalizeFields(LogicalType.toColumnTypes(next));
          sample = known == null ? columns : merger.mergeSchema(known, columns);
        }
        return sample;
      }
    }
  }
}
