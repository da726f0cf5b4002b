package dev.longshore.spark.shim;

import java.util.function.UnaryOperator;
import scala.runtime.AbstractPartialFunction;

/** Adapts a function to the {@code PartialFunction} that Spark's tree transformations take. */
public final class RewriteFunction<T> extends AbstractPartialFunction<T, T> {
  private final UnaryOperator<T> rewrite;

  /** {@code rewrite} returns its argument to leave a node unchanged. */
  public RewriteFunction(UnaryOperator<T> rewrite) {
    this.rewrite = rewrite;
  }

  @Override
  public boolean isDefinedAt(T node) {
    return true;
  }

  @Override
  @SuppressWarnings("unchecked") // B is a supertype of T, which Java cannot declare.
  public <A extends T, B> B applyOrElse(A node, scala.Function1<A, B> otherwise) {
    return (B) rewrite.apply(node);
  }
}
