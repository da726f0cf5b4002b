<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.longshore</groupId>
    <artifactId>longshore-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>longshore-bundle</artifactId>
  <description>The one jar that users add to Spark.</description>

  <dependencies>
    <dependency>
      <groupId>dev.longshore</groupId>
      <artifactId>longshore-spark</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.longshore</groupId>
      <artifactId>longshore-aws</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.longshore</groupId>
      <artifactId>longshore-azure</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.longshore</groupId>
      <artifactId>longshore-gcp</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <finalName>longshore-bundle</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Otherwise a second build would shade the already shaded jar. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
              </transformers>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/*.SF</exclude>
                    <exclude>META-INF/*.DSA</exclude>
                    <exclude>META-INF/*.RSA</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>**/module-info.class</exclude>
                    <!-- Our XML parser must not become the whole JVM's. -->
                    <exclude>META-INF/services/javax.xml.stream.*</exclude>
                  </excludes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>com.fasterxml.aalto</pattern>
                  <shadedPattern>dev.longshore.shaded.aalto</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.codehaus.stax2</pattern>
                  <shadedPattern>dev.longshore.shaded.stax2</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>de.siegmar.fastcsv</pattern>
                  <shadedPattern>dev.longshore.shaded.fastcsv</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
