<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.bundlor</groupId>
    <artifactId>bundlor</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>it</artifactId>
  <name>Bundlor integration tests</name>
  <description>Tests that span modules.</description>
  <packaging>pom</packaging>

  <modules>
    <module>support</module>
    <module>fuzz</module>
    <module>store</module>
    <module>suites</module>
    <module>oak-export</module>
    <module>oak-reindex</module>
    <module>export</module>
    <module>reindex</module>
    <module>launcher</module>
    <module>spark-home</module>
    <module>spark</module>
  </modules>

  <properties>
    <nullaway.level>OFF</nullaway.level>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
