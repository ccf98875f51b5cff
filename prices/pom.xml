<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.chaintally</groupId>
    <artifactId>chaintally</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>prices</artifactId>
  <description>Prices by day, and their sources</description>

  <dependencies>
    <dependency>
      <groupId>io.chaintally</groupId>
      <artifactId>user-files</artifactId>
    </dependency>
    <dependency>
      <groupId>com.clickhouse</groupId>
      <artifactId>client-v2</artifactId>
    </dependency>
    <dependency>
      <groupId>io.chaintally</groupId>
      <artifactId>ingest</artifactId>
      <!-- Only Kraken needs it, and the API, which reads prices, must not get another stage. -->
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>io.chaintally</groupId>
      <artifactId>simnode</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
