package dev.longshore.format.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.store.LocalStore;
import dev.longshore.core.store.Location;
import dev.longshore.format.json.JsonFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SchemaLogTest {
  @Test
  void readEntriesReturnsEveryVersionInOrder(@TempDir Path root) throws IOException {
    SchemaLog log =
        new SchemaLog(LocalStore.INSTANCE, Location.of(root.resolve("log")).toDirectory());
    assertThat(log.findLatestVersion()).isEmpty();

    SchemaFixture source = new SchemaFixture(new JsonFormat(), root);
    source.addFile("d=1/0", "{'a':1}").resolveSchema();
    source.addFile("d=1/1", "{'b':1}").evolveSchema("d=1/1");

    assertThat(log.findLatestVersion()).hasValue(1);
    assertThat(log.readEntries())
        .extracting(entry ->
            entry.version() + " " + DataType.fromJson(entry.dataSchemaJson()).catalogString())
        .containsExactly("0 struct<a:string>", "1 struct<a:string,b:string>");
    assertThat(log.readEntries().getLast().storedAtMillis())
        .isEqualTo(Files.getLastModifiedTime(source.getVersionFile(1)).toMillis());
  }
}
