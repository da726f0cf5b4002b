package dev.longshore.table.commit;

import dev.longshore.table.write.DataFile;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The removal of a live file.
 *
 * @param copy the rows of {@code original} that remain, or null if none do. It is committed to the
 *     partition of {@code original}, whatever its own partition values and relative path are.
 */
public record FileRewrite(TableFile original, @Nullable DataFile copy) implements Serializable {}
