package dev.longshore.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The additional contract of {@link ObjectStore}. */
public abstract class ObjectStoreContract extends FileStoreContract {
  @Override
  protected abstract ObjectStore getStore();

  /** Returns whether the store is expected to list in order and to start after any key. */
  protected boolean supportsRangeListing() {
    return true;
  }

  /** Returns the names of all listed entries, requested with a page size of two. */
  protected final List<String> listNames(String prefix, String startAfter, boolean isDelimited)
      throws IOException {
    List<String> keys = new ArrayList<>();
    String bound = startAfter.isEmpty() ? "" : toKey(startAfter);
    String token = null;
    do {
      ObjectStore.ListingPage page =
          getStore()
              .listObjects(
                  new ObjectStore.ListRequest(toKey(prefix), bound, isDelimited, 2, token));
      assertThat(page.files().size() + page.directories().size()).isLessThanOrEqualTo(2);
      page.files().forEach(file -> keys.add(file.key()));
      keys.addAll(page.directories());
      token = page.nextPageToken();
    } while (token != null);
    return keys.stream().map(key -> key.substring(toKey("").length())).toList();
  }

  @Test
  void flatListingReturnsEachFileOnceWithoutMarkers() throws IOException {
    List<String> names = List.of("a-b", "a.b", "a/b", "a/c/d", "a0b");
    for (String name : names) {
      putFile(toKey(name), name);
    }
    createDirectory(toKey("a/"));
    createDirectory(toKey("a/empty/"));
    assertThat(listNames("", "", false)).containsExactlyInAnyOrderElementsOf(names);
  }

  @Test
  void prefixNeedNotEndAtASlash() throws IOException {
    for (String name : List.of("day=1/a", "day=10/b", "day=1x", "day=2/c", "other")) {
      putFile(toKey(name), name);
    }
    assertThat(listNames("day=1", "", false))
        .containsExactlyInAnyOrder("day=1/a", "day=10/b", "day=1x");
    assertThat(listNames("day=1", "", true))
        .containsExactlyInAnyOrder("day=1/", "day=10/", "day=1x");
  }

  @Test
  void rangeListingIsOrderedAndStartsAfterBound() throws IOException {
    assertThat(getStore().supportsRangeListing()).isEqualTo(supportsRangeListing());
    if (!supportsRangeListing()) {
      return;
    }
    List<String> names = new ArrayList<>(List.of("a-b", "a.b", "a/b", "a0b", "b +%", "～", "😀"));
    for (String name : names) {
      putFile(toKey(name), name);
    }
    names.sort(getStore().getKeyOrder());
    assertThat(listNames("", "", false)).isEqualTo(names);
    for (int i = 0; i < names.size(); i++) {
      assertThat(listNames("", names.get(i), false)).isEqualTo(names.subList(i + 1, names.size()));
    }
    List<String> lastThree = names.subList(names.size() - 3, names.size());
    assertThat(listNames("", "b", false)).isEqualTo(lastThree);
    assertThat(listNames("", Keys.getUpperBound("a"), false)).isEqualTo(lastThree);
  }
}
