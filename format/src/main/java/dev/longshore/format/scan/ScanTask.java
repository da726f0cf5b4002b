package dev.longshore.format.scan;

import dev.longshore.core.ledger.BinaryDecoder;
import dev.longshore.core.ledger.BinaryEncoder;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Keys;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** The splits of one task. Serialized compactly: consecutive files share their directory prefix. */
public record ScanTask(int index, List<FileSplit> splits) implements Serializable {
  private Object writeReplace() {
    BinaryEncoder out = new BinaryEncoder();
    String directory = "";
    for (FileSplit split : splits) {
      FileInfo file = split.file();
      boolean isInDirectory = !directory.isEmpty() && file.key().startsWith(directory);
      out.writeVarLong(isInDirectory ? directory.length() : 0)
          .writeString(isInDirectory ? file.key().substring(directory.length()) : file.key());
      out.writeVarLong(file.size())
          .writeVarLong(file.modificationTime())
          .writeString(file.versionTag());
      out.writeVarLong(split.sequenceNumber())
          .writeVarLong(split.start())
          .writeVarLong(split.end())
          .writeVarLong(split.isChanged() ? 1 : 0);
      directory = Keys.getParent(file.key());
    }
    return new SerializedForm(index, splits.size(), out.toBytes());
  }

  private record SerializedForm(int index, int splitCount, byte[] bytes) implements Serializable {
    private Object readResolve() {
      BinaryDecoder in = new BinaryDecoder(bytes);
      List<FileSplit> splits = new ArrayList<>(splitCount);
      for (String key = ""; splits.size() < splitCount; ) {
        key = key.substring(0, (int) in.readVarLong()) + in.readString();
        FileInfo file = new FileInfo(key, in.readVarLong(), in.readVarLong(), in.readString());
        splits.add(
            new FileSplit(
                in.readVarLong(), file, in.readVarLong(), in.readVarLong(), in.readVarLong() == 1));
      }
      return new ScanTask(index, splits);
    }
  }
}
