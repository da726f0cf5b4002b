package dev.longshore.core.listing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.core.store.Keys;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ListingPlanTest {
  private final Random random = new Random(1);

  private String createKey(String alphabet) {
    StringBuilder key = new StringBuilder("in/");
    random
        .ints(1 + random.nextInt(3), 0, alphabet.length())
        .forEach(index -> key.append(alphabet.charAt(index)));
    return key.toString();
  }

  private KeyRange createRange() {
    List<String> bounds = Stream.of(createKey("ab-/c"), createKey("ab-/c")).sorted().toList();
    return new KeyRange(bounds.get(0), random.nextInt(10) == 0 ? null : bounds.get(1));
  }

  @Test
  void selectOverlappingDirectoriesEqualsLinearSearch() {
    for (int i = 0; i < 2000; i++) {
      List<String> directories =
          Stream.generate(() -> createKey("ab-c") + "/").limit(20).distinct().sorted().toList();
      List<KeyRange> ranges = Stream.generate(this::createRange).limit(random.nextInt(4)).toList();
      ListingPlan plan =
          new ListingPlan(KeyRange.mergeRanges(ranges, Keys.BYTE_ORDER), Set.of(), List.of());

      assertThat(plan.selectOverlappingDirectories(directories))
          .isEqualTo(directories.stream().filter(plan::overlapsDirectory).toList());
    }
  }
}
