package dev.longshore.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class KeysTest {
  @Test
  void byteOrderMatchesUtf8Order() {
    List<String> keys =
        List.of("", "a", "a/", "ab", "aé", "a中", "a\uFFFD", "a😀", "a😀b", Keys.getUpperBound("a"));
    for (String left : keys) {
      for (String right : keys) {
        int expectedOrder = Arrays.compareUnsigned(left.getBytes(UTF_8), right.getBytes(UTF_8));
        assertThat(Integer.signum(Keys.BYTE_ORDER.compare(left, right)))
            .as("%s and %s", left, right)
            .isEqualTo(Integer.signum(expectedOrder));
      }
    }
  }
}
