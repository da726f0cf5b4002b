package dev.longshore.format.xml;

import dev.longshore.format.value.MutableColumnVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the elements of one name, within one parent, into a column. */
@FunctionalInterface
interface XmlFieldReader {
  /**
   * Sets the row, or leaves it null if the elements do not match the column type.
   *
   * @return the rescued part of the value as JSON, or null if there is none
   */
  @Nullable String readField(List<XmlElement> occurrences, MutableColumnVector column, int row);
}
