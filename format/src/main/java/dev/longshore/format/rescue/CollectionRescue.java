package dev.longshore.format.rescue;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Collects what is rescued from one array or map. An element of the wrong type rescues the whole
 * collection. Fields rescued from struct elements keep their element's index or key.
 */
public final class CollectionRescue {
  private final Map<Integer, String> elements = new HashMap<>();
  private final RescuedFields entries = new RescuedFields();
  private boolean isWholeValueRescued;

  /**
   * Adds what is rescued from an array element.
   *
   * @param isElementNull whether none of the element could be stored
   */
  public void addElement(int index, String json, boolean isElementNull) {
    elements.put(index, json);
    isWholeValueRescued |= isElementNull;
  }

  /** The same for a map's value. */
  public void addEntry(String key, String json, boolean isValueNull) {
    entries.addJson(key, json);
    isWholeValueRescued |= isValueNull;
  }

  /** If true, the caller leaves the collection null and rescues its original value. */
  public boolean isWholeValueRescued() {
    return isWholeValueRescued;
  }

  /** An object for a map; for an array, one with {@code {}} for each element that was stored. */
  public String toJson(int elementCount) {
    if (!entries.isEmpty()) {
      return entries.toJson();
    }
    return IntStream.range(0, elementCount)
        .mapToObj(index -> elements.getOrDefault(index, "{}"))
        .collect(Collectors.joining(",", "[", "]"));
  }
}
