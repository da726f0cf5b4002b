package dev.longshore.azure;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.longshore.azure.testing.StorageEvent;
import dev.longshore.core.notify.FileEvent;
import dev.longshore.core.store.Location;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class BlobEventParserTest {
  private static final Location FILE =
      Location.parse("abfss://box@harbour.dfs.core.windows.net/in/a b");
  private static final StorageEvent UPLOAD = createEvent("PutBlob", 7);

  private static StorageEvent createEvent(String api, long size) {
    return StorageEvent.ofCreation("box", FILE.key(), api, size, "\"0x8D\"");
  }

  private static List<FileEvent> parseEvent(StorageEvent event) {
    return BlobEventParser.parse(event.toEventGridJson(), true).orElseThrow();
  }

  static Stream<String> provideEncodings() {
    return Stream.of(UPLOAD.toEventGridJson(), UPLOAD.toCloudEventJson())
        .flatMap(body -> Stream.of(body, " [" + body + "]\n"))
        .flatMap(body -> Stream.of(body, StorageEvent.encodeBase64(body)));
  }

  static Stream<String> provideBodies() {
    String body = UPLOAD.toEventGridJson();
    return Stream.concat(
        provideEncodings(),
        Stream.of(
            StorageEvent.ofRename("box", "in/%/").toCloudEventJson(),
            body.replace(":7", ":-7"),
            body.replaceFirst("\"eventTime\":\"\\d+", "\"eventTime\":\"+999999999"),
            body.substring(0, 50),
            "[".repeat(5000),
            "[]"));
  }

  @ParameterizedTest
  @MethodSource("provideEncodings")
  void everyEncodingYieldsTheSameEvent(String body) {
    assertThat(BlobEventParser.parse(body, true).orElseThrow())
        .usingRecursiveFieldByFieldElementComparatorIgnoringFields("time")
        .containsExactly(new FileEvent.Created(FILE, 7, 0, "0x8D"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"PutBlob", "PutBlockList", "FlushWithClose", "SftpCommit"})
  void commitApiYieldsVersionUnlessBlobIsEmpty(String api) {
    assertThat(parseEvent(createEvent(api, 7)))
        .singleElement()
        .isInstanceOf(FileEvent.Created.class);
    assertThat(parseEvent(createEvent(api, 0)))
        .containsExactly(new FileEvent.LookupRequired(FILE, List.of()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"CreateFile", "SftpCreate"})
  void uncommittedFileEventIsIgnored(String api) {
    assertThat(parseEvent(createEvent(api, 0))).containsExactly(new FileEvent.Other(FILE));
  }

  @Test
  void copyEventRequiresLookupUntilComplete() {
    assertThat(parseEvent(createEvent("CopyBlob", 7)))
        .containsExactly(new FileEvent.LookupRequired(FILE, List.of(), true));
  }

  @Test
  void renameEventYieldsDestination() {
    assertThat(parseEvent(StorageEvent.ofRename("box", FILE.key())))
        .containsExactly(new FileEvent.LookupRequired(FILE, List.of()));
    assertThat(parseEvent(StorageEvent.ofRename("box", FILE.key() + "/")))
        .containsExactly(new FileEvent.DirectoryCreated(FILE.toDirectory()));
  }

  @Test
  void misencodedSubjectFallsBackToUrl() {
    StorageEvent event = StorageEvent.ofCreation("box", "in/😀", "PutBlob", 7, "0x8D");
    assertThat(parseEvent(new StorageEvent(event.type(), "box", "in/??", event.data())))
        .containsExactly(new FileEvent.LookupRequired(FILE.withKey("in/??"), List.of("in/😀")));
  }

  /** Replays the seeds, or with {@code JAZZER_FUZZ=1} searches from them. */
  @Tag("long")
  @MethodSource("provideBodies")
  @FuzzTest(maxDuration = "30s")
  void fuzzParser(String body) {
    anyBodyParsesToValidEventsOrEmpty(body);
  }

  @ParameterizedTest
  @MethodSource("provideBodies")
  void anyBodyParsesToValidEventsOrEmpty(String body) {
    assertThat(BlobEventParser.parse(Objects.toString(body, ""), true).orElse(List.of()))
        .allMatch(event -> !event.location().key().isEmpty())
        .allMatch(event -> !(event instanceof FileEvent.Created created) || created.size() > 0);
  }
}
