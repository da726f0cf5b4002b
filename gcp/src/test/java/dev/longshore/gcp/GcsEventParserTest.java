package dev.longshore.gcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.longshore.core.notify.FileEvent;
import dev.longshore.core.store.Location;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class GcsEventParserTest {
  private static final Location FILE = Location.parse("gs://bucket/in/a%20b");
  private static final String PAYLOAD =
      "{\"size\":\"7\",\"generation\":\"12\",\"timeCreated\":\"1970-01-01T00:00:01.500Z\"}";

  private static List<FileEvent> parseEvent(String type, byte[] payload) {
    return GcsEventParser.parse(
            Map.of("eventType", type, "bucketId", FILE.authority(), "objectId", FILE.key()),
            Base64.getEncoder().encodeToString(payload))
        .orElseThrow();
  }

  static Stream<byte[]> providePayloads() {
    return Stream.of(
            PAYLOAD,
            PAYLOAD.replace("\"7\"", "-7"),
            PAYLOAD.replace("1970", "+999999999"),
            PAYLOAD.substring(0, 20),
            "[".repeat(5000),
            "null",
            "")
        .map(text -> text.getBytes(UTF_8));
  }

  @Test
  void payloadYieldsVersion() {
    assertThat(parseEvent("OBJECT_FINALIZE", PAYLOAD.getBytes(UTF_8)))
        .containsExactly(new FileEvent.Created(FILE, 7, 1500, "12"));
  }

  @Test
  void fileWithoutAPayloadIsLookedUp() {
    assertThat(parseEvent("OBJECT_FINALIZE", new byte[0]))
        .containsExactly(new FileEvent.LookupRequired(FILE, List.of()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"OBJECT_DELETE", "OBJECT_ARCHIVE", "OBJECT_METADATA_UPDATE"})
  void otherEventTypesAreIgnored(String type) {
    assertThat(parseEvent(type, PAYLOAD.getBytes(UTF_8)))
        .containsExactly(new FileEvent.Other(FILE));
  }

  /** Replays the seeds, or with {@code JAZZER_FUZZ=1} searches from them. */
  @Tag("long")
  @MethodSource("providePayloads")
  @FuzzTest(maxDuration = "30s")
  void fuzzParser(byte[] payload) {
    anyPayloadYieldsOneEvent(payload);
  }

  @ParameterizedTest
  @MethodSource("providePayloads")
  void anyPayloadYieldsOneEvent(byte[] payload) {
    assertThat(parseEvent("OBJECT_FINALIZE", Objects.requireNonNullElse(payload, new byte[0])))
        .singleElement()
        .matches(event -> event.location().equals(FILE))
        .matches(event -> !(event instanceof FileEvent.Created created) || created.size() >= 0);
  }
}
