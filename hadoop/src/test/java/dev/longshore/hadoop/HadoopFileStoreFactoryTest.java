package dev.longshore.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.options.Options;
import dev.longshore.core.store.Location;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HadoopFileStoreFactoryTest {
  private final Configuration hadoop = new Configuration();

  private Location resolveLocation(String path) {
    return new HadoopFileStoreFactory(hadoop, Options.NONE).resolveLocation(path);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /in/{a,b}/[0-9]?/*.json | hdfs://nn:8020/in/{a,b}/[0-9]?/*.json
          /in/100%/a%20b/#1/10:47 | hdfs://nn:8020/in/100%/a%20b/#1/10:47
          hdfs:///in/             | hdfs://nn:8020/in/
          hdfs://other/in         | hdfs://other/in
          /in//a/./b/../c/        | hdfs://nn:8020/in/a/c/
          S3://bucket/in//a b/    | s3://bucket/in/a b/
          s3n://bucket            | s3n://bucket/
          file:///in/a%20b        | file:/in/a%20b
          """)
  void resolveLocationUsesDefaultFileSystemWithoutDecoding(String path, String expected) {
    hadoop.set("fs.defaultFS", "hdfs://nn:8020");
    assertThat(resolveLocation(path)).hasToString(expected);
  }

  @Test
  void relativePathIsLocalByDefault() {
    assertThat(resolveLocation("in/a")).isEqualTo(Location.of(Path.of("in/a")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /Volumes/main/raw/a/*.csv | s3://raw/landing/a/*.csv
          dbfs:/Volumes/main/raw/a/ | s3://raw/landing/a/
          /Volumes/main/raw         | s3://raw/landing/
          /Volumes/main/rawer/a     | file:/data/volumes/main/rawer/a
          dbfs:/tmp/a               | file:/data/dbfs/tmp/a
          DBFS:///mnt/lake/a        | s3a://lake/a
          /tmp/a                    | file:/tmp/a
          file:/Volumes/main/a      | file:/Volumes/main/a
          """)
  void pathMapUsesLongestPrefix(String path, String expected) {
    hadoop.set("longshore.pathMap./Volumes", "/data/volumes");
    hadoop.set("spark.longshore.pathMap./Volumes/main/raw/", "s3://raw/landing");
    hadoop.set("longshore.pathMap.dbfs", "/data/dbfs/");
    hadoop.set("longshore.pathMap.dbfs:/mnt/lake", "s3a://lake");
    assertThat(resolveLocation(path)).hasToString(expected);
  }

  @Test
  void unmappedDbfsPathNamesTheSetting() {
    assertThatThrownBy(() -> resolveLocation("dbfs:/mnt/a"))
        .hasMessageContainingAll("CF_UNMAPPED_PATH", "dbfs:/mnt/a", "spark.longshore.pathMap.dbfs");
  }

  @Test
  void pathMapRejectsRelativePrefix() {
    hadoop.set("longshore.pathMap.Volumes", "/data");
    assertThatThrownBy(() -> resolveLocation("/Volumes/a"))
        .hasMessageContainingAll("CF_INVALID_PATH_MAP", "longshore.pathMap.Volumes");
  }

  @Test
  void resolveLocationRequiresBucket() {
    assertThatThrownBy(() -> resolveLocation("s3:///in"))
        .hasMessageContainingAll("s3:///in", "bucket");
  }

  @ParameterizedTest
  @CsvSource({"s3://bucket/in, hadoop-aws", "hfds://nn/in, spelling"})
  void missingConnectorIsNamed(String path, String remedy) {
    assertThatThrownBy(
            () -> new HadoopFileStoreFactory(hadoop, Options.NONE).openStore(resolveLocation(path)))
        .hasMessageContainingAll("CF_UNSUPPORTED_FILE_SYSTEM", path, remedy);
  }

  @Test
  void s3SchemesAreAddedButNeverReplaced() {
    hadoop.set("fs.s3n.impl", "com.example.Own");
    FileSystems.addS3Schemes(hadoop);
    assertThat(hadoop.get("fs.s3.impl")).isEqualTo("org.apache.hadoop.fs.s3a.S3AFileSystem");
    assertThat(hadoop.get("fs.s3n.impl")).isEqualTo("com.example.Own");
  }
}
