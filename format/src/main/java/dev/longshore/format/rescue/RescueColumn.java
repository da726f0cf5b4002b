package dev.longshore.format.rescue;

import dev.longshore.core.store.Location;
import dev.longshore.format.SessionSettings;
import java.io.Serializable;

/** Formats the rescue column's value: the rescued fields, then the path of their file. */
public record RescueColumn(boolean includesFilePath) implements Serializable {
  /** The key under which a malformed record's text is rescued. */
  public static final String CORRUPT_RECORD = "_corrupt_record";

  private static final String FILE_PATH = "_file_path";
  private static final String FILE_PATH_ENABLED_KEY =
      "spark.databricks.sql.rescuedDataColumn.filePath.enabled";

  public static RescueColumn of(SessionSettings settings) {
    return new RescueColumn(!settings.get(FILE_PATH_ENABLED_KEY, "true").equalsIgnoreCase("false"));
  }

  /** Returns the value for a row, and clears {@code fields} for the next row. */
  public String drainToJson(RescuedFields fields, Location file) {
    String json =
        includesFilePath
            ? fields.addText(FILE_PATH, file.toString()).toJson(FILE_PATH)
            : fields.toJson();
    fields.clear();
    return json;
  }
}
