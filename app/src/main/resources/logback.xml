<configuration>
  <statusListener class="ch.qos.logback.core.status.NopStatusListener"/>
  <appender name="terminal" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss} %replace(%msg){'[\p{Cntrl}]+', ' '}%n%nopex</pattern>
    </encoder>
  </appender>
  <!-- Libraries and stack traces go only to the log file, once a data folder is open. -->
  <logger name="io.chaintally" level="INFO">
    <appender-ref ref="terminal"/>
  </logger>
  <root level="WARN"/>
</configuration>
