package dev.longshore.core.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.core.listing.SourceLister;
import dev.longshore.core.options.Options;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.core.testing.FakeClock;
import dev.longshore.core.testing.InMemoryObjectStore;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileFilterTest {
  private final InMemoryObjectStore store = new InMemoryObjectStore("b", new FakeClock());

  private FileFilter createFilter(String path, Map<String, String> options, String... excludedKeys)
      throws IOException {
    List<Location> excludedDirectories =
        Stream.of(excludedKeys).map(key -> store.getRoot().withKey(key)).toList();
    return new FileFilter(
        store,
        store.getRoot().withKey(path),
        Options.of(options),
        ZoneId.of("Europe/Oslo"),
        excludedDirectories);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          in/eu | in/eu/x/f.csv | true | true
          in/eu | in/eu_old/f.csv | false | false
          in/eu/ | in/eu.csv | false | false
          in/eu* | in/eu.csv | true | true
          in/eu* | in/eu/f.csv | true | true
          in/*/log/ | in/eu/log/x/f.csv | true | true
          in/*/log/ | in/eu/x/y/log/f.csv | true | false
          in/*/log/ | in/eu/log_1.csv | true | false
          in/*/log | in/eu/login/f.csv | true | false
          in/{p.csv,q.csv} | in/p.csv | true | true
          in/*/{p.csv,q.csv} | in/p.csv | false | false
          in/[a-f]/z/ | in/c/z/f.csv | true | true
          in/[^a-f]/z/ | in/c/z/f.csv | false | false
          in/{ab,c{de,fh}}/ | in/cfh/f | true | true
          in/{a/x,b}/ | in/a/x/f | true | true
          in/?/ | in/😀/f | true | true
          in/\\[x\\]/ | in/[x]/f | true | true
          in/ | in/_tmp/f | false | false
          in/ | in/a/.f | false | false
          in/ | in/_k=v/f | true | true
          in/ | in/_k=v | false | false
          in/ | in/f._COPYING_ | false | false
          in/ | in/a//f | true | true
          in/_runs/* | in/_runs/f | true | true
          in/*/_raw/ | in/a/_raw/f | true | true
          in/*/_raw/ | in/a/_raw/_SUCCESS | false | false
          """)
  void loadPathSelectsAsInAutoLoader(String path, String key, boolean byDefault, boolean strictly)
      throws IOException {
    for (boolean strict : List.of(false, true)) {
      FileFilter filter = createFilter(path, Map.of("cloudFiles.useStrictGlobber", "" + strict));
      boolean expected = strict ? strictly : byDefault;
      assertThat(filter.acceptsKey(key)).as("strict=%s", strict).isEqualTo(expected);
      if (expected) {
        assertThat(filter.getPrefixes()).filteredOn(key::startsWith).hasSize(1);
        for (String directory = Keys.getParent(key);
            !directory.isEmpty();
            directory = Keys.getParent(directory)) {
          assertThat(filter.mayContainFiles(directory)).as(directory).isTrue();
        }
      }
    }
  }

  @Test
  void baseIsDirectoryAboveFirstWildcard() throws IOException {
    assertThat(createFilter("in/year=*/month=*/", Map.of()).getBase().key()).isEqualTo("in/");
    assertThat(createFilter("in/{a/x,b/y}/", Map.of()).getBase().key()).isEqualTo("in/");
    assertThat(createFilter("", Map.of()).getBase().key()).isEmpty();
  }

  @Test
  void filePathSelectsOnlyThatFile() throws IOException {
    store.putFile("in/a.csv", "x");
    FileFilter filter = createFilter("in/a.csv", Map.of());
    assertThat(filter.acceptsKey("in/a.csv")).isTrue();
    assertThat(filter.acceptsKey("in/a.csv.bak")).isFalse();
  }

  @Test
  void timestampWithoutZoneUsesSessionZone() throws IOException {
    FileFilter filter =
        createFilter(
            "in",
            Map.of(
                "modifiedAfter",
                "2030-01-01T01:00:00",
                "modifiedBefore",
                "2030-01-02 00:00:00.000000 UTC+0"));
    long start = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();
    assertThat(
            LongStream.of(0, 1, 86_399_999, 86_400_000)
                .mapToObj(t -> filter.acceptsFile(new FileInfo("in/f", 1, start + t, ""))))
        .containsExactly(false, true, true, false);
  }

  @Test
  void checkpointDirectoriesInsideSourceAreExcluded() throws IOException {
    FileFilter filter =
        createFilter("in", Map.of("ignoredPathSegmentRegex", "^$"), "in/ckpt", "in", "");
    assertThat(
            Stream.of(
                    "in/ckpt/offsets/0",
                    "in/offsets/0",
                    "in/_schemas/0",
                    "in/metadata",
                    "in/ckpt2/f",
                    "in/_f")
                .filter(filter::acceptsKey))
        .containsExactly("in/ckpt2/f", "in/_f");
  }

  @ParameterizedTest
  @ValueSource(strings = {"in/{a,b", "in/[ab", "in/[z-a]"})
  void invalidGlobErrorSuggestsEscaping(String path) {
    assertThatThrownBy(() -> createFilter(path, Map.of()))
        .hasMessageContainingAll("CF_INVALID_GLOB", path, "backslash");
  }

  @Test
  void parseRejectsTooManyAlternatives() {
    assertThatThrownBy(() -> Glob.parse("{a,b}".repeat(60))).hasMessageContaining("alternatives");
  }

  @ParameterizedTest
  @CsvSource({
    "in/_delta_log/0.json, in, delta",
    "in/_delta_log/0.json, in/day=1, delta",
    "in/.hoodie/hoodie.properties, in, hudi",
    "in/metadata/v1.metadata.json, in/data, iceberg"
  })
  void listingRejectsTableAndNamesItsFormat(String marker, String path, String reader) {
    store.putFile(marker, "x");
    assertThatThrownBy(() -> SourceLister.listAllFiles(createFilter(path, Map.of())))
        .hasMessageContaining("format(\"" + reader + "\")");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.json.filepart",
        "a.json.part",
        "a.json.1f2e.partial",
        "A.TMP",
        "a.crdownload",
        "a._COPYING_",
        "batch.tmp/a.json"
      })
  void unfinishedUploadIsSkippedAndReported(String name) throws IOException {
    FileFilter filter = createFilter("in", Map.of("ignoredPathSegmentRegex", "^$"));
    assertThat(filter.acceptsKey("in/" + name)).isFalse();
    assertThat(filter.isUnfinishedUpload("in/" + name)).isTrue();
    store.putFile("in/" + name, "x");
    assertThat(SourceLister.listAllFiles(filter.withUnfinishedUploads())).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "~$a.xlsx",
        "Desktop.ini",
        "d/Thumbs.db",
        "a.csv~",
        "#a.csv#",
        "a.csv.swp",
        "a.csv:Zone.Identifier",
        "$RECYCLE.BIN/a.csv",
        ".a.json.tmp"
      })
  void artifactIsSkippedAndNotReported(String name) throws IOException {
    FileFilter filter = createFilter("in", Map.of());
    assertThat(filter.withUnfinishedUploads().acceptsKey("in/" + name)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"part", "tmp/a.json", "a.tmp.json", "a.part1", "host=a.tmp/a", "~a"})
  void similarNameIsAccepted(String name) throws IOException {
    assertThat(createFilter("in", Map.of()).acceptsKey("in/" + name)).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          in | *.part | 0.part | true | false
          in | *.{json,tmp} | a.tmp | true | false
          in | {*,*.tmp} | a.tmp | true | false
          in | ~$* | ~$a.xlsx | true | false
          in | * | a.tmp | false | true
          in | *.json* | a.json.part | false | true
          in | *.json | a.json.part | false | true
          in | *.csv | a.json.part | false | false
          in | *.xlsx | ~$a.xlsx | false | false
          in/*.part | * | 0.part | true | false
          in/*.tmp/ | * | a.tmp/b | true | false
          in/*.json | * | a.json.part | false | true
          """)
  void globSelectsTemporaryNameOnlyIfItSpellsTheMarker(
      String path, String glob, String name, boolean isAccepted, boolean isUpload)
      throws IOException {
    FileFilter filter = createFilter(path, Map.of("pathGlobFilter", glob));
    assertThat(filter.acceptsKey("in/" + name)).isEqualTo(isAccepted);
    assertThat(filter.isUnfinishedUpload("in/" + name)).isEqualTo(isUpload);
  }

  @Test
  void stagingNameIsHiddenUnderAnyRegex() throws IOException {
    FileFilter filter = createFilter("in", Map.of("ignoredPathSegmentRegex", "^$"));
    assertThat(filter.acceptsKey("in/.longshore-removing-1")).isFalse();
  }

  @Test
  void sourceExistsRequiresKeyOrDirectoryMarker() throws IOException {
    store.putFile("input/a", "x");
    store.putFile("empty/", "");
    assertThat(createFilter("in", Map.of()).sourceExists()).isFalse();
    for (String path : List.of("input", "input/a", "input/*.csv", "empty", "")) {
      assertThat(createFilter(path, Map.of()).sourceExists()).as(path).isTrue();
    }
  }
}
