<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.bundlor</groupId>
    <artifactId>bundlor</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>indexing-spark</artifactId>
  <name>Bundlor export on Spark</name>
  <description>The export as a Spark job.</description>

  <dependencies>
    <dependency>
      <groupId>org.bundlor</groupId>
      <artifactId>bundlor-impl</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bundlor</groupId>
      <artifactId>bundlor-mongo</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bundlor</groupId>
      <artifactId>indexing-mongo</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bundlor</groupId>
      <artifactId>indexing-pipeline</artifactId>
    </dependency>
    <dependency>
      <!-- For the options that both exports take. -->
      <groupId>org.bundlor</groupId>
      <artifactId>launcher</artifactId>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.13</artifactId>
      <version>4.3.0</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/bundlor-spark.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <!-- Spark's own serve: its log, and an LZ4 whose native code cannot be renamed. -->
                <excludes>
                  <exclude>org.slf4j:*</exclude>
                  <exclude>at.yawk.lz4:*</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/DEPENDENCIES</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>META-INF/native-image/**</exclude>
                    <exclude>OSGI-INF/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <!-- A cluster's jars come first, and it has these in versions of its own. -->
              <relocations>
                <relocation>
                  <pattern>com.fasterxml.</pattern>
                  <shadedPattern>org.bundlor.shaded.com.fasterxml.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.mongodb.</pattern>
                  <shadedPattern>org.bundlor.shaded.com.mongodb.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.bson.</pattern>
                  <shadedPattern>org.bundlor.shaded.org.bson.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.commons.</pattern>
                  <shadedPattern>org.bundlor.shaded.org.apache.commons.</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>org.bundlor.spark.SparkExportCommand</mainClass>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ApacheNoticeResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE.txt</resource>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
