package dev.longshore.spark.source;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.MetricRegistry;
import java.io.Closeable;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.metrics.MetricsSystem;
import org.apache.spark.metrics.source.Source;
import org.apache.spark.sql.SparkSession;

/** Registers a stream's metrics with Spark's metrics system, for sinks such as Prometheus. */
final class GaugeSource implements Source, Closeable {
  private final MetricsSystem system;
  private final String name;
  private final Supplier<Map<String, Long>> metrics;
  private final MetricRegistry registry = new MetricRegistry();

  private GaugeSource(MetricsSystem system, String name, Supplier<Map<String, Long>> metrics) {
    this.system = system;
    this.name = name;
    this.metrics = metrics;
  }

  static GaugeSource registerSource(
      SparkSession spark, String name, Supplier<Map<String, Long>> metrics) {
    GaugeSource gauges = new GaugeSource(spark.sparkContext().env().metricsSystem(), name, metrics);
    gauges.registerNewGauges();
    gauges.system.registerSource(gauges);
    return gauges;
  }

  /** Some metrics appear only once they are known, such as the depth of a queue. */
  void registerNewGauges() {
    for (String metric : metrics.get().keySet()) {
      registry.gauge(metric, () -> (Gauge<Long>) () -> metrics.get().getOrDefault(metric, 0L));
    }
  }

  @Override
  public String sourceName() {
    return name;
  }

  @Override
  public MetricRegistry metricRegistry() {
    return registry;
  }

  @Override
  public void close() {
    system.removeSource(this);
  }
}
