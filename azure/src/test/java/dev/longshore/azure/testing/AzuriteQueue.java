package dev.longshore.azure.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.http.HttpResponse;
import java.util.Optional;

/** An Azurite queue, with the operations of Event Grid and of an administrator. */
public final class AzuriteQueue {
  private final Azurite azurite;
  private final String name;

  AzuriteQueue(Azurite azurite, String name) {
    this.azurite = azurite;
    this.name = name;
  }

  public String getName() {
    return name;
  }

  public AzuriteQueue createQueue() {
    sendRequest("PUT", "?", "");
    return this;
  }

  public void deleteQueue() {
    sendRequest("DELETE", "?", "");
  }

  public boolean exists() {
    return azurite
            .sendAuthorizedRequest(azurite.getQueuePort(), "GET", name + "?comp=metadata", "")
            .statusCode()
        == 200;
  }

  public Optional<String> findMetadata(String key) {
    return sendRequest("GET", "?comp=metadata", "").headers().firstValue("x-ms-meta-" + key);
  }

  /** Counts visible and in-flight messages. */
  public int countMessages() {
    return Integer.parseInt(
        sendRequest("GET", "?comp=metadata", "")
            .headers()
            .firstValue("x-ms-approximate-messages-count")
            .orElseThrow());
  }

  public void sendMessage(String body) {
    sendRequest(
        "POST",
        "/messages?",
        "<QueueMessage><MessageText>%s</MessageText></QueueMessage>"
            .formatted(XmlText.escapeText(body)));
  }

  /** Makes a received message visible again. */
  public void resetVisibility(String id, String receipt) {
    sendRequest(
        "PUT",
        "/messages/%s?visibilitytimeout=0&popreceipt=%s".formatted(id, Azurite.encodePath(receipt)),
        "");
  }

  /** Deletes up to {@code count} of the oldest messages, to simulate TTL expiry. */
  public void dropMessages(int count) {
    for (int i = 0; i < count; i++) {
      for (String message :
          XmlText.findElements(
              new String(sendRequest("GET", "/messages?", "").body(), UTF_8), "QueueMessage")) {
        sendRequest(
            "DELETE",
            "/messages/%s?popreceipt=%s"
                .formatted(
                    XmlText.getText(message, "MessageId"),
                    Azurite.encodePath(XmlText.getText(message, "PopReceipt"))),
            "");
      }
    }
  }

  private HttpResponse<byte[]> sendRequest(String method, String target, String body) {
    return Azurite.assertSuccess(
        azurite.sendAuthorizedRequest(azurite.getQueuePort(), method, name + target, body));
  }
}
