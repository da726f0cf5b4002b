package dev.longshore.format;

import static dev.longshore.format.TestRows.assertRows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.options.Options;
import dev.longshore.format.registry.FormatRegistry;
import dev.longshore.format.schema.SchemaFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every format infers a schema and decodes rows in a JVM that never starts Spark. */
class WithoutSparkSessionTest {
  @TempDir Path root;

  @ParameterizedTest
  @CsvSource({
    "json, id, 7",
    "csv, id, 7",
    "xml, id, 7",
    "parquet, id, 7",
    "avro, id, 7",
    "orc, id, 7",
    "text, value, 7",
    "binaryFile, content, 370a"
  })
  void formatIsReadWithoutSession(String format, String column, String expected)
      throws IOException {
    SchemaFixture source =
        new SchemaFixture(FormatRegistry.of(Options.NONE.with("cloudFiles.format", format)), root)
            .option("rowTag", "row");
    writeSampleFile(format, Files.createDirectories(source.getPath("")).resolve("sample"));

    assertRows(source.selectRows(column, "sample"), expected);
    assertThat(SparkSession.getDefaultSession().isEmpty()).isTrue();
    assertThat(SparkEnv.get()).isNull();
  }

  private static void writeSampleFile(String format, Path file) throws IOException {
    switch (format) {
      case "json" -> TestFiles.writeFile(file, "{\"id\":7}");
      case "csv" -> TestFiles.writeFile(file, "id", "7");
      case "xml" -> TestFiles.writeFile(file, "<row><id>7</id></row>");
      case "parquet" -> writeParquet(file);
      case "avro" -> writeAvro(file);
      case "orc" -> writeOrc(file);
      default -> TestFiles.writeFile(file, "7");
    }
  }

  private static void writeParquet(Path file) throws IOException {
    MessageType schema = MessageTypeParser.parseMessageType("message row { required int64 id; }");
    try (var writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file)).withType(schema).build()) {
      writer.write(new SimpleGroup(schema).append("id", 7L));
    }
  }

  private static void writeAvro(Path file) throws IOException {
    Schema schema = SchemaBuilder.record("row").fields().requiredLong("id").endRecord();
    try (var writer = new DataFileWriter<GenericRecord>(new GenericDatumWriter<>(schema))) {
      writer.create(schema, file.toFile());
      writer.append(new GenericRecordBuilder(schema).set("id", 7L).build());
    }
  }

  private static void writeOrc(Path file) throws IOException {
    TypeDescription schema = TypeDescription.fromString("struct<id:bigint>");
    Configuration hadoopConf = new Configuration();
    var options =
        OrcFile.writerOptions(hadoopConf)
            .fileSystem(org.apache.hadoop.fs.FileSystem.getLocal(hadoopConf).getRaw())
            .setSchema(schema);
    try (var writer = OrcFile.createWriter(new org.apache.hadoop.fs.Path(file.toUri()), options)) {
      VectorizedRowBatch batch = schema.createRowBatch();
      ((LongColumnVector) batch.cols[0]).vector[batch.size++] = 7;
      writer.addRowBatch(batch);
    }
  }
}
