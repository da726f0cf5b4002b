package dev.longshore.table.write.page;

/** Temporary arrays that the encoders of one thread share. A reserved array has any content. */
public final class PageScratch {
  final ByteSink page = new ByteSink();
  private int[] rows = new int[0];
  private char[] symbols = new char[0];

  int[] reserveRows(int length) {
    if (length > rows.length) {
      rows = new int[ByteSink.computeCapacity(rows.length, length)];
    }
    return rows;
  }

  /** Returns an array for levels or dictionary indexes. */
  char[] reserveSymbols(int length) {
    long required = (long) length + HybridEncoder.GROUP_SIZE;
    if (required > symbols.length) {
      symbols = new char[ByteSink.computeCapacity(symbols.length, required)];
    }
    return symbols;
  }
}
