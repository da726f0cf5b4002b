package dev.longshore.core.filter;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.longshore.core.CloudFilesException;
import dev.longshore.core.store.Keys;
import org.junit.jupiter.params.provider.ValueSource;

class GlobFuzzTest {
  @ValueSource(
      strings = {
        "a*b\naxb",
        "{a,b{c,d}}/[^x-z]?\nbd/a1",
        "year=*/\\*\nyear=1/*",
        "[\n[",
        "{{{\n",
        "é?\né😀"
      })
  @FuzzTest(maxDuration = "30s")
  void validGlobNeverPrunesDirectoryWithMatch(String input) {
    String[] parts = (input + "\n").split("\n", -1);
    String key = parts[1];
    if (key.length() < 1000) {
      assertThat(Glob.parse(Glob.quoteLiteral(key)).matches(key)).isTrue();
    }
    Glob glob;
    try {
      glob = Glob.parse(parts[0]);
    } catch (CloudFilesException error) {
      assertThat(error.errorClass()).isEqualTo("CF_INVALID_GLOB");
      return;
    }
    if (glob.matches(key)) {
      assertThat(glob.getAlternatives())
          .anyMatch(a ->
              a.mayMatchExtensionOf(Keys.getParent(key)) && key.startsWith(a.getLiteralPrefix()));
    }
  }
}
