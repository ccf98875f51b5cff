<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.chaintally</groupId>
    <artifactId>chaintally</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>app</artifactId>
  <description>Command line, wiring and the embedded services</description>

  <dependencies>
    <dependency>
      <groupId>io.chaintally</groupId>
      <artifactId>ingest</artifactId>
    </dependency>
    <dependency>
      <groupId>io.chaintally</groupId>
      <artifactId>streams-topology</artifactId>
    </dependency>
    <dependency>
      <groupId>io.chaintally</groupId>
      <artifactId>sink-clickhouse</artifactId>
    </dependency>
    <dependency>
      <groupId>io.chaintally</groupId>
      <artifactId>query-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.chaintally</groupId>
      <artifactId>simnode</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-yaml</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-csv</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-text</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
