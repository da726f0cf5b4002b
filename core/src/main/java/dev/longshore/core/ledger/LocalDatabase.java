package dev.longshore.core.ledger;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.FlushOptions;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** RocksDB as a cache: unsynced, emptied if it will not open, and safe to close while in use. */
final class LocalDatabase implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(LocalDatabase.class);

  /** An operation on the open database. */
  @FunctionalInterface
  interface Operation<T> {
    T apply(RocksDB database) throws RocksDBException;
  }

  /** Fills a batch of writes. */
  @FunctionalInterface
  interface BatchBuilder {
    void addTo(WriteBatch batch) throws RocksDBException, IOException;
  }

  static {
    RocksDB.loadLibrary();
  }

  // A call into a closed database would crash the JVM rather than throw.
  private final ReentrantReadWriteLock closeLock = new ReentrantReadWriteLock();
  private final Path directory;
  private final BloomFilter bloomFilter = new BloomFilter(10);
  private final WriteOptions writeOptions = new WriteOptions().setDisableWAL(true);
  private final Options options =
      new Options()
          .setCreateIfMissing(true)
          .setCompressionType(CompressionType.LZ4_COMPRESSION)
          .setMemtablePrefixBloomSizeRatio(0.02)
          .setMemtableWholeKeyFiltering(true)
          .setAvoidFlushDuringShutdown(true)
          .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
          .setKeepLogFileNum(1)
          .setMaxFileOpeningThreads(1)
          .setMaxOpenFiles(256)
          .setAllowFAllocate(false)
          // Version 5 is the newest that the RocksDB of Spark 3.5 reads.
          .setTableFormatConfig(
              new BlockBasedTableConfig().setFormatVersion(5).setFilterPolicy(bloomFilter));
  private RocksDB database;
  private boolean closed;

  LocalDatabase(Path directory) throws IOException {
    this.directory = directory;
    try {
      database = RocksDB.open(options, directory.toString());
    } catch (RocksDBException e) {
      LOG.warn("Rebuilding the index in {}, which does not open: {}", directory, e.getMessage());
      database = openEmpty();
    }
  }

  <T extends @Nullable Object> T runOperation(Operation<T> operation) throws IOException {
    closeLock.readLock().lock();
    try {
      if (closed) {
        throw new IOException("The ledger is closed");
      }
      return operation.apply(database);
    } catch (RocksDBException e) {
      throw createError(e);
    } finally {
      closeLock.readLock().unlock();
    }
  }

  /** Atomic, even across a crash. */
  void writeBatch(BatchBuilder builder) throws IOException {
    try (WriteBatch batch = new WriteBatch()) {
      builder.addTo(batch);
      runOperation(database -> {
        database.write(writeOptions, batch);
        return batch;
      });
    } catch (RocksDBException e) {
      throw createError(e);
    }
  }

  /** Persists all writes for the next start. */
  void flushToDisk() throws IOException {
    try (FlushOptions wait = new FlushOptions().setWaitForFlush(true)) {
      runOperation(database -> {
        database.flush(wait);
        return wait;
      });
    }
  }

  /** Only for the thread that opened it, before any other uses it. */
  void deleteAll() throws IOException {
    database.close();
    database = openEmpty();
  }

  @Override
  public void close() {
    closeLock.writeLock().lock();
    try {
      closed = true;
      database.close();
      options.close();
      writeOptions.close();
      bloomFilter.close();
    } finally {
      closeLock.writeLock().unlock();
    }
  }

  private RocksDB openEmpty() throws IOException {
    IndexDirectory.deleteTree(directory);
    try {
      return RocksDB.open(options, directory.toString());
    } catch (RocksDBException e) {
      throw createError(e);
    }
  }

  private IOException createError(RocksDBException cause) {
    return new IOException(
        "Cannot use the local index in %s: %s. Free disk space or delete that directory, then restart."
            .formatted(directory, cause.getMessage()),
        cause);
  }
}
