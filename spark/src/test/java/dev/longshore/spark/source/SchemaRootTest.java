package dev.longshore.spark.source;

import static dev.longshore.spark.TestSpark.newStreamReader;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.junit.jupiter.api.Test;

class SchemaRootTest extends SourceFixture {
  private List<String> loadAndListSchemas(DataStreamReader reader) throws IOException {
    loadSource(reader);
    return listRelativePaths(root.resolve("schemas"));
  }

  @Test
  void pathAndFormatOptionsSelectTheDirectory() throws IOException {
    setSessionConf("spark.longshore.schemaRoot", root.resolve("schemas"));
    writeJsonFile("a.json", 1);
    assertThat(loadAndListSchemas(newStreamReader("json")))
        .singleElement()
        .asString()
        .matches("in-[0-9a-f]{16}/_schemas/0");
    assertThat(
            loadAndListSchemas(
                newStreamReader("json")
                    .option("cloudFiles.maxFilesPerTrigger", 5)
                    .option("ignoreMissingFiles", true)
                    .option("fs.s3a.secret.key", "rotated")))
        .hasSize(1);
    assertThat(loadAndListSchemas(newInferringReader("json").option("multiLine", true))).hasSize(1);
    assertThat(loadAndListSchemas(newStreamReader("json").option("pathGlobFilter", "a*")))
        .hasSize(2);
    assertThat(
            loadAndListSchemas(newStreamReader("json").option("cloudFiles.inferColumnTypes", true)))
        .hasSize(3);
  }
}
