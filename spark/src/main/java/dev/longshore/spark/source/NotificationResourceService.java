package dev.longshore.spark.source;

import dev.longshore.core.Futures;
import dev.longshore.core.notify.Provisioner;
import dev.longshore.core.notify.Provisioner.Resources;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.sources.BaseRelation;

/** Creates, lists and deletes the notification resources of a directory. */
public record NotificationResourceService(SourceConfig config, Location directory) {
  public static NotificationResourceService ofLoadPath(SourceConfig config) {
    return new NotificationResourceService(
        config, Futures.callUnchecked(() -> config.createFileLister().getBaseDirectory()));
  }

  private interface ProvisionerOperation<T> {
    T apply(Provisioner provisioner) throws IOException;
  }

  public Resources createResources(String streamId) {
    return callProvisioner(provisioner -> provisioner.setUpResources(streamId).resources());
  }

  /** Lists the resources of the directory and its subdirectories. */
  public List<Resources> listResources() {
    return callProvisioner(provisioner -> provisioner.listResources());
  }

  public List<Resources> deleteResources(String streamId) {
    return callProvisioner(provisioner -> provisioner.tearDownResources(streamId));
  }

  BaseRelation deleteDirectoryResources() {
    return new NotificationResourceRelation(
        config.spark(),
        callProvisioner(provisioner -> provisioner.tearDownDirectoryResources(directory)),
        List.of());
  }

  private <T> T callProvisioner(ProvisionerOperation<T> operation) {
    return Futures.callUnchecked(() -> {
      try (Provisioner provisioner = config.getStoreFactory().requireProvisioner(directory)) {
        return operation.apply(provisioner);
      }
    });
  }
}
