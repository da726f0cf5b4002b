package dev.longshore.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.longshore.azure.testing.Azurite;
import dev.longshore.azure.testing.AzuriteQueue;
import dev.longshore.azure.testing.StorageEvent;
import dev.longshore.core.notify.EventQueue;
import dev.longshore.core.notify.EventQueue.Message;
import dev.longshore.core.notify.EventQueueContract;
import dev.longshore.core.notify.FileEvent;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Location;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StorageQueueTest extends EventQueueContract {
  private final AzureFixture fixture = AzureFixture.createForHttp();
  private final AzuriteQueue azuriteQueue =
      fixture.azurite.getQueue("q" + UUID.randomUUID()).createQueue();
  @AutoClose private EventQueue queue;

  @BeforeEach
  void openQueue() throws IOException {
    queue = connectQueue(fixture.azurite.getConnectionString());
  }

  private EventQueue connectQueue(String connectionString) throws IOException {
    return fixture
        .createProvisioner(getDirectory(), Map.of("cloudFiles.connectionString", connectionString))
        .openQueue(azuriteQueue.getName());
  }

  @Override
  protected EventQueue getQueue() {
    return queue;
  }

  @Override
  protected Location getDirectory() {
    return fixture.container.toLocation("in/");
  }

  @Override
  protected void publishCreatedEvent(Location file, long size) {
    String etag = fixture.container.putBlob(file.key(), "x".repeat((int) size));
    sendMessage(
        StorageEvent.encodeBase64(
            StorageEvent.ofCreation(fixture.container.getName(), file.key(), "PutBlob", size, etag)
                .toEventGridJson()));
  }

  @Override
  protected void publishOtherEvent() {
    sendMessage(StorageEvent.ofDeletion(fixture.container.getName(), "in/a").toCloudEventJson());
  }

  @Override
  protected void sendMessage(String body) {
    azuriteQueue.sendMessage(body);
  }

  @Override
  protected void expireDeliveries(List<Message> received) {
    received.forEach(message -> azuriteQueue.resetVisibility(message.id(), message.receipt()));
  }

  @Override
  protected void deleteQueue() {
    azuriteQueue.deleteQueue();
  }

  @Test
  void eventAndListingAgreeOnTheVersion() throws IOException {
    publishCreatedEvent(getDirectory().resolve("a"), 3);
    FileInfo file = fixture.openStore(getDirectory()).listChildren("in/").files().get(0);
    assertThat(((FileEvent.Created) receiveMessages(1).get(0).events().get(0)).versionTag())
        .isEqualTo(file.versionTag());
  }

  @Test
  void staleReceiptLeavesMessageForRedelivery() throws IOException {
    publishCreatedEvent(getDirectory().resolve("a"), 1);
    List<Message> first = receiveMessages(1);
    expireDeliveries(first);
    queue.acknowledgeMessages(first);
    queue.acknowledgeMessages(receiveMessages(1));
    assertThat(azuriteQueue.countMessages()).isZero();
  }

  @Test
  void copyIsAwaitedForSixtyDeliveries() throws IOException {
    sendMessage(
        StorageEvent.ofCreation(fixture.container.getName(), "in/a", "CopyBlob", 0, "0x1")
            .toEventGridJson());
    List<Boolean> awaited = new ArrayList<>();
    for (int delivery = 0; delivery < 61; delivery++) {
      List<Message> received = queue.receiveMessages(Duration.ofMinutes(1));
      awaited.add(((FileEvent.LookupRequired) received.get(0).events().get(0)).mayBeIncomplete());
      expireDeliveries(received);
    }
    assertThat(awaited.indexOf(false)).isEqualTo(60);
  }

  @Test
  void sasWithoutProcessPermissionIsReportedWithoutItsValue() throws IOException {
    String prefix =
        "QueueEndpoint=" + fixture.azurite.getQueueEndpoint() + ";SharedAccessSignature=";
    publishCreatedEvent(getDirectory().resolve("a"), 1);
    try (EventQueue reader = connectQueue(prefix + Azurite.createSas("r"));
        EventQueue processor = connectQueue(prefix + Azurite.createSas("rp"))) {
      assertThatThrownBy(() -> reader.receiveMessages(Duration.ZERO))
          .hasMessageContainingAll("CF_PERMISSION_DENIED", azuriteQueue.getName())
          .satisfies(e -> assertThat(Throwables.getStackTrace(e)).doesNotContain("sig="));
      processor.acknowledgeMessages(processor.receiveMessages(Duration.ZERO));
      assertThat(processor.getHealth().depth()).hasValue(0);
    }
  }
}
