package dev.longshore.spark.source;

import static dev.longshore.spark.TestSpark.getSession;
import static dev.longshore.spark.TestSpark.newStreamReader;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.longshore.core.CloudFilesException;
import dev.longshore.format.shim.ScalaCollections;
import org.apache.spark.SparkThrowable;
import org.apache.spark.SparkThrowableHelper;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** PySpark reads an error's class and message through {@link SparkThrowable}. */
class ErrorConditionTest extends SourceFixture {
  private static Throwable assertCondition(ThrowingCallable call, String expected) {
    Throwable thrown = catchThrowable(call);
    assertThat(thrown)
        .isInstanceOfSatisfying(
            SparkThrowable.class,
            error -> {
              assertThat(error.getCondition()).isEqualTo(expected);
              assertThat(
                      SparkThrowableHelper.getMessage(
                          expected, ScalaCollections.toScalaMap(error.getMessageParameters())))
                  .startsWith("[" + expected + "]")
                  .endsWith(error.getMessageParameters().get("message"));
            });
    return thrown;
  }

  @Test
  void errorsOfLoadAndOfTasksRemainCloudFilesExceptions() {
    assertThat(
            assertCondition(
                () -> loadSource(newStreamReader("jsno")), "CF_FAILED_TO_FIND_PROVIDER"))
        .isInstanceOf(CloudFilesException.class);
    writeCorruptFile("a.json.gz");
    assertThat(
            assertCondition(
                () ->
                    getSession()
                        .read()
                        .format("cloudFiles")
                        .option("cloudFiles.format", "json")
                        .schema("id INT")
                        .load(sourceDirectory.toString())
                        .collectAsList(),
                "CF_FILE_CORRUPT"))
        .isInstanceOf(CloudFilesException.class);
  }

  @Test
  void failedQueryHasTheClassOfItsCause() throws Exception {
    assertThat(
            assertCondition(
                () -> runStream(newIdReader().load(root + "/absent")), "CF_SOURCE_NOT_FOUND"))
        .isInstanceOf(StreamingQueryException.class)
        .hasCauseInstanceOf(CloudFilesException.class);
    checkpoint = root.resolve("second");
    writeJsonFile("a.json", 1);
    assertCondition(
        () ->
            runStream(
                newStreamReader("json")
                    .schema("other INT")
                    .option("cloudFiles.schemaEvolutionMode", "failOnNewColumns")),
        "UNKNOWN_FIELD_EXCEPTION.NEW_FIELDS_IN_RECORD_WITH_FILE_PATH");
  }
}
