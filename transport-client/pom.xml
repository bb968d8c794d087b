<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.sluice</groupId>
    <artifactId>sluice-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>transport-client</artifactId>
  <description>What every Bus needs, whatever its transport</description>

  <dependencies>
    <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>transport-api</artifactId>
    </dependency>
  </dependencies>
</project>
