package dev.longshore.core;

/** A failure that concerns one file of the source. */
public class SourceFileException extends CloudFilesException {
  private static final long serialVersionUID = 1L;

  private final String filePath;

  public SourceFileException(ErrorCode errorCode, String detail, String filePath) {
    super(errorCode, detail);
    this.filePath = filePath;
  }

  public String getFilePath() {
    return filePath;
  }
}
