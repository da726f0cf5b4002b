package dev.longshore.aws.queue;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.longshore.core.notify.FileEvent;
import dev.longshore.core.store.Location;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class S3EventParserTest {
  private static final long SENT_AT = 42;
  private static final long TIME = Instant.parse("2026-01-02T03:04:05.678Z").toEpochMilli();

  @ParameterizedTest
  @ValueSource(strings = {"d%3D1/a+b%2Bc%2520%ED%95%9C", "d%3D1%2Fa+b%2Bc%2520%ED%95%9C"})
  void keyIsDecodedOnceWithOrWithoutAnEnvelope(String encoded) {
    String body =
        S3EventBodies.wrapRecords(S3EventBodies.createRecord("ObjectCreated:Put", encoded, 7));
    FileEvent expected = new FileEvent.Created(toLocation("d=1/a b+c%20한"), 7, TIME, "abc");
    assertThat(parseEvents(body)).containsExactly(expected);
    assertThat(parseEvents(S3EventBodies.wrapInSnsEnvelope(body))).containsExactly(expected);
  }

  @Test
  void onlyObjectCreatedRecordsYieldFiles() {
    String body =
        S3EventBodies.wrapRecords(
            S3EventBodies.createRecord("ObjectCreated:CompleteMultipartUpload", "a", 1),
            S3EventBodies.createRecord("s3:ObjectCreated:Copy", "b", 2),
            S3EventBodies.createRecord("ObjectRemoved:Delete", "c", 3),
            S3EventBodies.createRecord("ObjectCreated:Put", "d/", 0),
            S3EventBodies.createRecord("ObjectCreated:Put", "e_%24folder%24", 0));
    assertThat(parseEvents(body))
        .containsExactly(
            new FileEvent.Created(toLocation("a"), 1, TIME, "abc"),
            new FileEvent.Created(toLocation("b"), 2, TIME, "abc"),
            new FileEvent.Other(toLocation("c")),
            new FileEvent.Other(toLocation("d/")),
            new FileEvent.Other(toLocation("e_$folder$")));
  }

  @Test
  void eventBridgeKeyIsNotDecoded() {
    String body = S3EventBodies.createEventBridgeEvent("Object Created", "d=1/100% a");
    FileEvent expected = new FileEvent.Created(toLocation("d=1/100% a"), 5, TIME - 678, "abc");
    assertThat(parseEvents(body)).containsExactly(expected);
    assertThat(parseEvents(S3EventBodies.wrapInSnsEnvelope(body))).containsExactly(expected);
    assertThat(parseEvents(S3EventBodies.createEventBridgeEvent("Object Deleted", "a")))
        .containsExactly(new FileEvent.Other(toLocation("a")));
  }

  @Test
  void eventBridgeKeyThatMayBeEncodedIsLookedUpBothWays() {
    assertThat(parseEvents(S3EventBodies.createEventBridgeEvent("Object Created", "d%3D1/a+b")))
        .containsExactly(new FileEvent.LookupRequired(toLocation("d%3D1/a+b"), List.of("d=1/a b")));
  }

  @Test
  void fileWithoutSizeOrTagIsLookedUp() {
    for (String field : List.of("size", "eTag")) {
      assertThat(parseEvents(S3EventBodies.createPutEvent("a", 1).replace(field, "other")))
          .containsExactly(new FileEvent.LookupRequired(toLocation("a"), List.of()));
    }
  }

  @Test
  void invalidEventTimeFallsBackToSentTime() {
    assertThat(parseEvents(S3EventBodies.createPutEvent("a", 1).replace("678Z", "678")))
        .containsExactly(new FileEvent.Created(toLocation("a"), 1, SENT_AT, "abc"));
  }

  @Test
  void recordWithoutKeyIsSkipped() {
    assertThat(
            parseEvents(
                S3EventBodies.wrapRecords(
                    "{}", S3EventBodies.createRecord("ObjectCreated:Put", "a", 1))))
        .containsExactly(new FileEvent.Created(toLocation("a"), 1, TIME, "abc"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{\"Records\":1}",
        "{\"Records\":[{\"eventSource\":\"aws:ses\"}]}",
        "{\"Type\":\"Notification\",\"Message\":\"hello\"}",
        "{\"Type\":\"SubscriptionConfirmation\"}",
        "{\"source\":\"aws.ec2\",\"detail\":{}}",
        "{\"source\":\"aws.s3\"}"
      })
  void unrecognizedBodyParsesAsEmpty(String body) {
    assertThat(S3EventParser.parse(body, SENT_AT)).isEmpty();
  }

  static Stream<String> provideSeeds() {
    return Stream.of(
            S3EventBodies.TEST_EVENT,
            S3EventBodies.createPutEvent("d=1/a b", 1),
            S3EventBodies.createEventBridgeEvent("Object Created", "a+b"),
            "[".repeat(5000))
        .flatMap(body -> Stream.of(body, S3EventBodies.wrapInSnsEnvelope(body)));
  }

  /** Runs on the seeds alone unless {@code JAZZER_FUZZ=1} is set. */
  @MethodSource("provideSeeds")
  @FuzzTest(maxDuration = "1m")
  void anyBodyParsesToValidEventsOrEmpty(String body) {
    for (FileEvent event : S3EventParser.parse(String.valueOf(body), SENT_AT).orElse(List.of())) {
      assertThat(event.location().authority()).isNotEmpty();
      if (event instanceof FileEvent.Created created) {
        assertThat(created.location().key()).isNotEmpty().doesNotEndWith("/");
        assertThat(created.size()).isNotNegative();
        assertThat(created.versionTag()).isNotEmpty().doesNotContain("\"");
      }
    }
  }

  private static List<FileEvent> parseEvents(String body) {
    return S3EventParser.parse(body, SENT_AT).orElseThrow();
  }

  private static Location toLocation(String key) {
    return new Location("s3", "bucket", key);
  }
}
