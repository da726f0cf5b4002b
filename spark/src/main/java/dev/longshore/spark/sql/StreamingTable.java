package dev.longshore.spark.sql;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.store.DirectoryListing;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.core.store.LocalStore;
import dev.longshore.core.store.Location;
import dev.longshore.spark.source.SourceConfig;
import dev.longshore.spark.sql.syntax.TableName;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/**
 * A streaming table and its state, which is in the table's {@code _streaming_table} directory. A
 * table property names the subdirectory, so replacing the table atomically resets the state.
 */
record StreamingTable(SqlTable table, String stateId, FileStore store, Location directory) {
  static final String STATE_ID_PROPERTY = "longshore.streamingTable.id";

  /** Returns empty if {@code table} is not a streaming table. */
  static Optional<StreamingTable> from(SparkSession spark, SqlTable table) throws IOException {
    String stateId = table.properties().get(STATE_ID_PROPERTY);
    Location directory =
        table.findDirectory().map(root -> root.resolve("_streaming_table/")).orElse(null);
    if (stateId == null || directory == null) {
      return Optional.empty();
    }
    FileStore store = SourceConfig.of(spark, Map.of()).getStoreFactory().openStore(directory);
    return Optional.of(new StreamingTable(table, stateId, store, directory));
  }

  static StreamingTable open(SparkSession spark, TableName name) throws IOException {
    SqlTable table =
        SqlTable.find(spark, name).orElseThrow(() -> createTargetError(name, "does not exist"));
    return from(spark, table)
        .orElseThrow(() -> createTargetError(name, "is not a streaming table"));
  }

  private static CloudFilesException createTargetError(TableName name, String problem) {
    return new CloudFilesException(
        ErrorCode.CF_SQL_INVALID_TARGET,
        "%s %s. CREATE OR REFRESH STREAMING TABLE creates one, under a name that is not in use."
            .formatted(name, problem));
  }

  TableName getName() {
    return table.name();
  }

  Location getCheckpointLocation() {
    return getStateDirectory().resolve("checkpoint/");
  }

  boolean hasCheckpoint() throws IOException {
    return store.statFile(getCheckpointLocation().resolve("metadata").key()).isPresent();
  }

  Location getSchemaDirectory() {
    return getStateDirectory().resolve("schemas/");
  }

  private Location getStateDirectory() {
    return directory.resolve(stateId + "/");
  }

  StreamingTableDefinition readDefinition() throws IOException {
    byte[] json = store.readFile(directory.resolve("definition.json").key()).orElse(null);
    StreamingTableDefinition definition =
        json == null ? null : StreamingTableDefinition.fromJson(json);
    if (definition == null || definition.sql().isEmpty()) {
      throw new CloudFilesException(
          ErrorCode.CF_STREAMING_TABLE_INVALID_QUERY,
          "The query of %s is not stored%s. Run CREATE OR REFRESH STREAMING TABLE instead."
              .formatted(
                  getName(),
                  definition == null
                      ? ""
                      : ", because it has a secret option, which belongs in the Hadoop configuration"));
    }
    return definition;
  }

  void writeDefinition(byte[] json) throws IOException {
    store.replaceFile(directory.resolve("definition.json").key(), json);
  }

  Optional<StreamingTableLayout> readLayout() throws IOException {
    byte[] json = store.readFile(getStateDirectory().resolve("layout.json").key()).orElse(null);
    return json == null ? Optional.empty() : Optional.of(StreamingTableLayout.fromJson(json));
  }

  void writeLayout(StreamingTableLayout layout) throws IOException {
    store.replaceFile(getStateDirectory().resolve("layout.json").key(), layout.toJson());
  }

  /** Durably records that a refresh of the table that this one replaced may have written to it. */
  void markStaleWrite() throws IOException {
    store.createFile(getStaleWriteKey(), new byte[0]);
  }

  boolean hasStaleWrite() throws IOException {
    return store.statFile(getStaleWriteKey()).isPresent();
  }

  private String getStaleWriteKey() {
    return getStateDirectory().resolve("stale-write").key();
  }

  /** Copies the schemas that were inferred before the table, and so its directory, existed. */
  void importSchemas(Location localDirectory) throws IOException {
    copyDirectory(localDirectory.key(), getSchemaDirectory().key());
  }

  private void copyDirectory(String localKey, String targetKey) throws IOException {
    DirectoryListing children = LocalStore.INSTANCE.listChildren(localKey);
    for (FileInfo file : children.files()) {
      store.createFile(
          targetKey + file.key().substring(localKey.length()),
          LocalStore.INSTANCE.readFile(file.key()).orElseThrow());
    }
    for (String child : children.directories()) {
      copyDirectory(child, targetKey + child.substring(localKey.length()));
    }
  }

  /** Call it after the table has been replaced. */
  void deleteState(SparkSession spark) throws IOException {
    Path state = new Path(getStateDirectory().toString());
    state.getFileSystem(spark.sessionState().newHadoopConf()).delete(state, true);
  }
}
