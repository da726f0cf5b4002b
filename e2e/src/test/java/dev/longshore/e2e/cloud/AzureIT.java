package dev.longshore.e2e.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import dev.longshore.azure.testing.Azurite;
import dev.longshore.azure.testing.AzuriteContainer;
import dev.longshore.azure.testing.FakeEventGrid;
import dev.longshore.azure.testing.StorageEvent;
import dev.longshore.spark.CloudFilesAzureResourceManager;
import dev.longshore.spark.CloudFilesResourceManager;
import java.util.Collection;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AzureIT extends ResourceManagerContract {
  private final Azurite azurite = Azurite.getHttpInstance();
  private final AzuriteContainer container = azurite.createContainer();
  @AutoClose private final FakeEventGrid eventGrid = new FakeEventGrid(azurite);

  @Override
  protected String getSourcePath() {
    return container.toLocation("in/").toString();
  }

  @Override
  protected Map<String, String> getHadoopSettings() {
    return container.getHadoopSettings();
  }

  @Override
  protected Map<String, String> getOptions() {
    return eventGrid.getOptions();
  }

  @Override
  protected void uploadFile(String name, String content) {
    eventGrid.uploadBlob(container, "in/" + name, content);
  }

  @Override
  protected void expireMessages(String queue, int messages) {
    azurite.getQueue(queue).dropMessages(messages);
  }

  @Override
  CloudFilesResourceManager.Builder<?> createManagerBuilder() {
    return CloudFilesAzureResourceManager.newManager();
  }

  @Override
  String getQueueOptionKey() {
    return "cloudFiles.queueName";
  }

  @Override
  boolean queueExists(String queue) {
    return azurite.getQueue(queue).exists();
  }

  @Override
  Collection<String> listKeys() {
    return container.listBlobs().keySet();
  }

  @Test
  void renamesAreIngestedAndUnfinishedFilesAreNot() throws Exception {
    createSourceDirectory();
    TestStream stream = createNotificationStream().withOption("cloudFiles.settleTime", "0 seconds");
    stream.runAvailableNow(createSession());
    String opened = container.putBlob("in/open.json", "{\"id\":");
    eventGrid.publishEvent(
        StorageEvent.ofCreation(container.getName(), "in/open.json", "CreateFile", 0, opened));
    container.putBlob("in/renamed.json", "{\"id\":1}");
    eventGrid.publishEvent(StorageEvent.ofRename(container.getName(), "in/renamed.json"));
    container.putBlob("in/day=1/a.json", "{\"id\":2}");
    container.putBlob("in/day=1/deeper/b.json", "{\"id\":3}");
    eventGrid.publishEvent(StorageEvent.ofRename(container.getName(), "in/day=1/"));
    stream.runAvailableNow(createSession());
    assertThat(stream.readIds(createSession())).containsExactlyInAnyOrder(1, 2, 3);

    String closed = container.putBlob("in/open.json", "{\"id\":4}");
    eventGrid.publishEvent(
        StorageEvent.ofCreation(container.getName(), "in/open.json", "FlushWithClose", 8, closed));
    stream.runAvailableNow(createSession());
    assertThat(stream.readIds(createSession())).containsExactlyInAnyOrder(1, 2, 3, 4);
    assertThat(stream.readStateColumn(createSession(), "discovery_mode"))
        .containsOnly("NOTIFICATION");
    assertThat(azurite.getQueue(stream.readQueueName()).countMessages()).isZero();
  }

  @Test
  void directoryRenamedToSourceIsIngestedAndSiblingIsNot() throws Exception {
    TestStream stream = createNotificationStream().withOption("cloudFiles.settleTime", "0 seconds");
    container.createDirectoryMarker("in/");
    stream.runAvailableNow(createSession());

    container.putBlob("in/a.json", "{\"id\":1}");
    eventGrid.publishEvent(StorageEvent.ofRename(container.getName(), "in/"));
    eventGrid.uploadBlob(container, "input/b.json", "{\"id\":2}");
    stream.runAvailableNow(createSession());

    assertThat(stream.readIds(createSession())).containsExactly(1);
    assertThat(stream.readStateColumn(createSession(), "discovery_mode"))
        .containsOnly("NOTIFICATION");
    assertThat(azurite.getQueue(stream.readQueueName()).countMessages()).isZero();
  }
}
