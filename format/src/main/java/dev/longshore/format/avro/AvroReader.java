package dev.longshore.format.avro;

import static java.util.Objects.requireNonNull;

import dev.longshore.format.schema.StructTypes;
import dev.longshore.format.shim.ScalaCollections;
import dev.longshore.format.typed.SeekableFileStream;
import dev.longshore.format.typed.TypedReader;
import dev.longshore.format.typed.UnsupportedContentException;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableInput;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.spark.sql.avro.AvroDeserializer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads Avro files. Consecutive files with equal layouts share all schema-dependent state. */
final class AvroReader implements TypedReader.RowBased {
  /** The cache key for schema-dependent state. */
  private record Layout(String schemaJson, RebaseSpec rebase) {}

  private record Types(Layout layout, Schema written, AvroSchema read) {}

  private final AvroSettings settings;
  private final GenericDatumReader<Object> records = new GenericDatumReader<>();
  private @Nullable SeekableFileStream bytes;
  private @Nullable DataFileReader<Object> file;
  private @Nullable Types types;
  private @Nullable Schema selected;
  private @Nullable Schema converted;
  private @Nullable AvroDeserializer converter;
  private @Nullable Object reused;

  AvroReader(AvroSettings settings) {
    this.settings = settings;
  }

  @Override
  public StructType openFile(SeekableFileStream next) throws IOException {
    close();
    bytes = next;
    DataFileReader<Object> opened;
    try {
      opened = new DataFileReader<>(new AvroInput(next), records);
    } catch (AvroRuntimeException e) {
      if (String.valueOf(e.getMessage()).startsWith("Unrecognized codec")) {
        throw new UnsupportedContentException(
            "no column can be decompressed (%s)".formatted(e.getMessage()), e);
      }
      throw e;
    }
    file = opened;
    RebaseSpec rebase =
        DataSourceUtils.datetimeRebaseSpec(
            ScalaCollections.toScalaFunction(opened::getMetaString), settings.rebaseMode());
    Layout layout = new Layout(opened.getMetaString("avro.schema"), rebase);
    if (types == null || !types.layout().equals(layout)) {
      Schema read =
          settings.readerSchema() == null
              ? opened.getSchema()
              : new Schema.Parser().parse(settings.readerSchema());
      types =
          new Types(
              layout,
              AvroSchema.wrapInRecord(opened.getSchema()),
              AvroSchema.of(read, settings.spark()));
      converter = null;
      reused = null;
    }
    return types.read().logical();
  }

  @Override
  public boolean isPositional() {
    return settings.isPositional();
  }

  @Override
  public void selectFields(List<Integer> fields) throws IOException {
    Types all = requireNonNull(types);
    if (converter == null) {
      StructType columns =
          StructTypes.of(fields.stream().map(i -> all.read().physical().fields()[i]).toList());
      selected = projectRecord(all.read().avro(), columns);
      converted = AvroSchema.replaceJsonFields(selected, all.read().jsonFields());
      converter = settings.spark().createDeserializer(converted, columns, all.layout().rebase());
    }
    // Avro caches its plan for a pair of schemas by their identity.
    records.setSchema(all.written());
    records.setExpected(selected);
    long start = requireNonNull(bytes).getInput().start();
    if (start > 0) {
      requireNonNull(file).sync(start);
    }
  }

  @Override
  public @Nullable InternalRow nextRow() throws IOException {
    if (file == null) {
      return null;
    }
    long end = requireNonNull(bytes).getInput().end();
    // Avro's reader reports an empty block and a truncated one as the end of the file.
    while (!file.hasNext() && !file.pastSync(end)) {
      file.seek(findEmptyBlockEnd(bytes, file.previousSync()));
    }
    if (file.pastSync(end)) {
      close();
      return null;
    }
    reused = file.next(reused);
    return (InternalRow)
        requireNonNull(converter).deserialize(formatJsonFields((GenericRecord) reused)).get();
  }

  private GenericRecord formatJsonFields(GenericRecord record) {
    Set<String> jsonFields = requireNonNull(types).read().jsonFields();
    if (jsonFields.isEmpty()) {
      return record;
    }
    GenericRecord result = new GenericData.Record(converted);
    for (Schema.Field field : record.getSchema().getFields()) {
      Object value = record.get(field.pos());
      result.put(
          field.pos(),
          value != null && jsonFields.contains(field.name())
              ? GenericData.get().toString(value)
              : value);
    }
    return result;
  }

  /** Returns the offset after the block at {@code start}; throws unless it is empty and whole. */
  private static long findEmptyBlockEnd(SeekableFileStream stream, long start) throws IOException {
    stream.seek(start);
    BinaryDecoder header = DecoderFactory.get().directBinaryDecoder(stream, null);
    long recordCount = header.readLong();
    long size = header.readLong();
    if (recordCount != 0
        || size < 0
        || size > stream.getLength() - stream.getPosition() - DataFileConstants.SYNC_SIZE) {
      throw new EOFException("its last block is truncated");
    }
    return stream.getPosition() + size + DataFileConstants.SYNC_SIZE;
  }

  @Override
  public void close() throws IOException {
    DataFileReader<Object> open = file;
    file = null;
    if (open != null) {
      open.close();
    }
  }

  /** Avro skips the fields that a reader's schema lacks without building them. */
  private static Schema projectRecord(Schema record, StructType columns) {
    if (columns.fields().length == record.getFields().size()) {
      return record;
    }
    List<Schema.Field> fields =
        Stream.of(columns.fieldNames())
            .map(record::getField)
            .map(field -> new Schema.Field(field, field.schema()))
            .toList();
    Schema projection =
        Schema.createRecord(record.getName(), null, record.getNamespace(), false, fields);
    record.getAliases().forEach(projection::addAlias);
    return projection;
  }

  private record AvroInput(SeekableFileStream bytes) implements SeekableInput {
    @Override
    public void seek(long position) throws IOException {
      bytes.seek(position);
    }

    @Override
    public long tell() {
      return bytes.getPosition();
    }

    @Override
    public long length() {
      return bytes.getLength();
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      return bytes.read(buffer, offset, length);
    }

    @Override
    public void close() throws IOException {
      bytes.close();
    }
  }
}
