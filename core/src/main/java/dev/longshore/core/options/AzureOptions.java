package dev.longshore.core.options;

/** Options for notifications on Azure. */
public final class AzureOptions {
  public static final Option<String> QUEUE_NAME =
      Option.ofString("cloudFiles.queueName")
          .withDescription("An existing storage queue to consume. No resources are created.");

  public static final Option<String> CONNECTION_STRING =
      Option.ofSecret("cloudFiles.connectionString")
          .withDescription(
              "Authenticates to the queue by account key or SAS. By default the service principal is used,"
                  + " or else the credentials of the Hadoop connector.");

  public static final Option<String> SUBSCRIPTION_ID =
      Option.ofString("cloudFiles.subscriptionId")
          .withDescription("The Azure subscription that holds the storage account.");

  public static final Option<String> RESOURCE_GROUP =
      Option.ofString("cloudFiles.resourceGroup")
          .withDescription("The storage account's resource group.");

  public static final Option<String> TENANT_ID =
      Option.ofString("cloudFiles.tenantId").withDescription("The service principal's tenant.");

  public static final Option<String> CLIENT_ID =
      Option.ofString("cloudFiles.clientId")
          .withDescription("The service principal's application id.");

  public static final Option<String> CLIENT_SECRET =
      Option.ofSecret("cloudFiles.clientSecret").withDescription("The service principal's secret.");

  public static final Option<String> AUTHORITY_HOST =
      Option.ofEndpoint("cloudFiles.authorityHost")
          .withDefault("https://login.microsoftonline.com")
          .withDescription("The token endpoint's host. Set it in a national cloud.");

  public static final Option<String> MANAGEMENT_ENDPOINT =
      Option.ofEndpoint("cloudFiles.managementEndpoint")
          .withDefault("https://management.azure.com")
          .withDescription("Azure Resource Manager. Set it in a national cloud.");

  private AzureOptions() {}
}
