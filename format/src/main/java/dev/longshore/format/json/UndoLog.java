package dev.longshore.format.json;

import dev.longshore.format.CorruptFileException;
import dev.longshore.format.schema.ColumnLimit;
import dev.longshore.format.value.ScalarSampler;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * The current record's changes to inferred types, so that a malformed record can be rolled back.
 */
final class UndoLog {

  private final Deque<Runnable> undoSteps = new ArrayDeque<>();

  /** The samplers that cover a value of the current record, which is counted on commit. */
  private final List<ScalarSampler> coveringSamplers = new ArrayList<>();

  private int nodeCount;

  void addUndoStep(Runnable step) {
    undoSteps.push(step);
  }

  void addCoveredValue(ScalarSampler sampler) {
    coveringSamplers.add(sampler);
  }

  void countNode() throws CorruptFileException {
    if (++nodeCount > ColumnLimit.MAX_TOTAL_FIELDS) {
      throw new CorruptFileException(
          "its objects have more than %d different fields in total. Declare a schema with a MAP for them"
              .formatted(ColumnLimit.MAX_TOTAL_FIELDS),
          null);
    }
    addUndoStep(() -> nodeCount--);
  }

  void commitChanges() {
    for (int index = 0; index < coveringSamplers.size(); index++) {
      coveringSamplers.get(index).countCoveredValue();
    }
    coveringSamplers.clear();
    if (!undoSteps.isEmpty()) {
      undoSteps.clear();
    }
  }

  void rollBackChanges() {
    coveringSamplers.clear();
    while (!undoSteps.isEmpty()) {
      undoSteps.pop().run();
    }
  }
}
