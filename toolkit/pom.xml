<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tamis</groupId>
    <artifactId>tamis</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tamis-toolkit</artifactId>
  <description>What the broker and the command build on the engine: streaming, summaries, subscriptions as JSON</description>

  <dependencies>
    <dependency>
      <groupId>dev.tamis</groupId>
      <artifactId>tamis-core</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <!-- The tests use the engine's generators and oracles, which do not exist where tests are not compiled. -->
    <profile>
      <id>tests</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.tamis</groupId>
          <artifactId>tamis-core</artifactId>
          <version>${project.version}</version>
          <type>test-jar</type>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>com.fasterxml.jackson.core</groupId>
          <artifactId>jackson-databind</artifactId>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
