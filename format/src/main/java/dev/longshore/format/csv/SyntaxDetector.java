package dev.longshore.format.csv;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.format.csv.CsvSample.Consistency;
import java.io.IOException;
import java.util.List;

/** Detects what the options leave open about a file: its delimiter, padding and escapes. */
record SyntaxDetector(CsvDialect dialect, SampleReader reader) {
  /** Reads the first rows of the open file. */
  interface SampleReader {
    CsvSample readSample(CsvSyntax syntax) throws IOException;
  }

  /** Samples the file under the best syntax that has this delimiter. */
  CsvSample sampleWithDelimiter(String delimiter) throws IOException {
    CsvSample sample = reader.readSample(dialect.createSyntax(delimiter));
    CsvSyntax padded = detectPadding(sample);
    if (!padded.equals(sample.syntax())) {
      sample = reader.readSample(padded);
    }
    if (!dialect.detectsUnquotedEscapes() || padded.escapesUnquoted()) {
      return sample;
    }
    CsvSample escaped = reader.readSample(padded.withUnquotedEscapes(true));
    int gain = sample.irregularCount() - escaped.irregularCount();
    return gain > 0 || (gain == 0 && escaped.getWidth() < sample.getWidth()) ? escaped : sample;
  }

  /** Selects among samples with different delimiters, which are in order of likelihood. */
  CsvSample selectSample(List<CsvSample> samples) {
    for (CsvSample sample : samples) {
      if (!dialect.hasHeader() && sample.getWidth() == dialect.declaredWidth()) {
        return sample;
      }
    }
    CsvSample best = samples.get(0);
    for (CsvSample candidate : samples.subList(1, samples.size())) {
      best = isBetter(candidate, best) ? candidate : best;
    }
    return best;
  }

  /** Spaces are part of the delimiter if the header has them at every delimiter. */
  private CsvSyntax detectPadding(CsvSample sample) {
    Options options = dialect.options();
    CsvSyntax syntax = sample.syntax();
    int width = sample.getUsedWidth();
    if (!dialect.hasHeader() || width < 2) {
      return syntax;
    }
    List<String> names = sample.getFirstRow();
    boolean isPaddedAfter = names.subList(1, width).stream().allMatch(name -> name.startsWith(" "));
    boolean isPaddedBefore =
        names.subList(0, width - 1).stream().allMatch(name -> name.endsWith(" "));
    return syntax.withTrimming(
        options.isSet(FormatOptions.IGNORE_LEADING_WHITE_SPACE)
            ? syntax.trimsAfterDelimiter()
            : isPaddedAfter,
        options.isSet(FormatOptions.IGNORE_TRAILING_WHITE_SPACE)
            ? syntax.trimsBeforeDelimiter()
            : isPaddedAfter && isPaddedBefore);
  }

  /** Values contain semicolons and bars far more often than headers do. */
  private boolean isBetter(CsvSample candidate, CsvSample best) {
    Consistency consistency = candidate.getConsistency();
    if (consistency == Consistency.ONE_COLUMN
        || (consistency == Consistency.FEW_ROWS && !dialect.hasHeader())) {
      return false;
    }
    int comparison = consistency.compareTo(best.getConsistency());
    if (!dialect.hasHeader() && best.getConsistency().compareTo(Consistency.MOST_ROWS) >= 0) {
      return comparison >= 0 && candidate.hasOnlyDecimalCommas(false);
    } else if (comparison != 0) {
      return comparison > 0;
    }
    return candidate.getWidth() > best.getWidth() || candidate.hasOnlyDecimalCommas(true);
  }
}
