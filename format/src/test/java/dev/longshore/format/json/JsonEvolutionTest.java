package dev.longshore.format.json;

import static dev.longshore.format.TextReaderFixture.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.options.Options;
import dev.longshore.format.MemoryFile;
import dev.longshore.format.SchemaInferrer;
import dev.longshore.format.TestSettings;
import dev.longshore.format.TextReaderFixture;
import java.io.IOException;
import java.util.Map;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonEvolutionTest {
  private static final String WIDENING = "addNewColumnsWithTypeWidening";

  private final TextReaderFixture read =
      json()
          .inferTypes()
          .storedSchema(
              "n INT, a STRUCT<k:INT>, xs ARRAY<STRUCT<k:INT>>, m MAP<STRING,STRUCT<k:INT>>");

  @ParameterizedTest
  @ValueSource(strings = {"{\"tier\":\"gold\"}", "{\"a\":{\"z\":1}}", "{\"xs\":[{\"z\":1}]}"})
  void newFieldStopsTheReadEvenIfItsColumnIsPruned(String record) {
    assertThatThrownBy(() -> read.readRows(record))
        .hasMessageEndingWith("[NEW_FIELDS_IN_RECORD] " + record);
    assertThatThrownBy(() -> read.selectColumns("n").readRows(record))
        .hasMessageEndingWith("[NEW_FIELDS_IN_RECORD] " + record);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'z':{}}",
        "{'z':null}",
        "{'N':1}",
        "{'n':5000000000}",
        "{'m':{'any':{'z':1}}}",
        "{'z':1,"
      })
  void nonEvolvableValueDoesNotFailRead(String record) {
    assertThat(read.selectColumns("n").readRows(record)).containsExactly("null");
  }

  @Test
  void valueThatNeedsAWiderTypeStopsTheReadUnderWidening() {
    read.evolutionMode(WIDENING).selectColumns("m");

    assertThatThrownBy(() -> read.readRows("{'a':{'k':5000000000}}"))
        .hasMessageEndingWith("[WIDENED_TYPES_IN_RECORD] {\"a\":{\"k\":5000000000}}");
    assertThatThrownBy(() -> read.readRows("{'n':1.5,'z':1}"))
        .hasMessageContaining("[NEW_FIELDS_AND_WIDENED_TYPES_IN_RECORD]");
    assertThat(read.readRows("{'n':'x'}")).containsExactly("null");
  }

  @Test
  void typeMismatchDoesNotPreventEvolution() throws IOException {
    Options options = Options.of(Map.of("cloudFiles.inferColumnTypes", "true"));
    SchemaInferrer sampler =
        new JsonFormat()
            .createInferrer(TestSettings.UTC, options)
            .withKnownSchema(StructType.fromDDL("a STRUCT<k:INT>, n INT"));
    MemoryFile file = MemoryFile.of("{'a':1,'n':'x'}{'a':{'z':true},'n':5000000000}");

    assertThat(sampler.finishSchema(sampler.sampleFile(file)).catalogString())
        .isEqualTo("struct<a:struct<z:boolean>,n:bigint>");
  }
}
