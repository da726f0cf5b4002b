package dev.longshore.cli.state;

import dev.longshore.cli.console.CommandException;
import dev.longshore.cli.console.Formatters;
import dev.longshore.table.audit.PathColumn;
import dev.longshore.table.commit.Table;
import dev.longshore.table.commit.TableSnapshot;
import java.io.IOException;

/** The preconditions of the commands that find a table's rows by their source file. */
public final class PathColumns {
  private PathColumns() {}

  public static TableSnapshot requireSnapshot(Table table) throws IOException {
    return table
        .readSnapshot()
        .orElseThrow(() ->
            new CommandException(
                "There is no table in %s.".formatted(Formatters.formatPath(table.getLocation()))));
  }

  public static PathColumn requireColumn(Table table, TableSnapshot snapshot, String name) {
    String remedy =
        name.equals(PathColumn.DEFAULT_NAME)
            ? "`ingest --provenance file` adds it for later files; for another column, `verify` takes --column."
            : "Specify the column that holds _metadata.file_path.";
    return PathColumn.findColumn(snapshot.getFields(), name)
        .orElseThrow(() ->
            new CommandException(
                "%s has no string column %s, so its rows cannot be matched to files. %s"
                    .formatted(Formatters.formatPath(table.getLocation()), name, remedy)));
  }
}
