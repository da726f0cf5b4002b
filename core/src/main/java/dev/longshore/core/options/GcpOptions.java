package dev.longshore.core.options;

/** Options for notifications on Google Cloud. */
public final class GcpOptions {
  public static final Option<String> SUBSCRIPTION =
      Option.ofString("cloudFiles.subscription")
          .withDescription(
              "An existing Pub/Sub subscription to consume, by name or as"
                  + " `projects/PROJECT/subscriptions/NAME`. No resources are created.");

  public static final Option<String> PROJECT_ID =
      Option.ofString("cloudFiles.projectId")
          .withDescription(
              "The project of the topic and subscription. By default `fs.gs.project.id`, or else"
                  + " the service account's project.");

  public static final Option<String> CLIENT =
      Option.ofString("cloudFiles.client").withDescription("The service account's client id.");

  public static final Option<String> CLIENT_EMAIL =
      Option.ofString("cloudFiles.clientEmail")
          .withDescription(
              "The service account for notifications. By default the credentials of the Hadoop"
                  + " connector are used.");

  public static final Option<String> PRIVATE_KEY =
      Option.ofSecret("cloudFiles.privateKey")
          .withDescription("The service account's key, as PEM text.");

  public static final Option<String> PRIVATE_KEY_ID =
      Option.ofSecret("cloudFiles.privateKeyId").withDescription("The id of that key.");

  public static final Option<String> PUBSUB_ENDPOINT =
      Option.ofEndpoint("cloudFiles.pubsubEndpoint")
          .withDefault("https://pubsub.googleapis.com")
          .withDescription("Pub/Sub's REST address. Set it for a regional or private endpoint.");

  private GcpOptions() {}
}
