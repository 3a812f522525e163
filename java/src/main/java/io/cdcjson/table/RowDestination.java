package io.cdcjson.table;

import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;

import java.util.Set;
import java.util.stream.Stream;

/** What happens to a decoded row next. No option shows that, so connectors are known by name. */
final class RowDestination {
    private static final String KAFKA_SOURCE_CLASS =
            "org.apache.flink.streaming.connectors.kafka.table.KafkaDynamicSource";

    /** Another connector may be a lookup source, whose rows reach a join without a copy. */
    private static final Set<String> SCAN_CONNECTORS =
            Set.of("kafka", "upsert-kafka", "filesystem");

    private final String connector;
    private final ReadableConfig jobConfig;
    private final ClassLoader classLoader;

    RowDestination(String connector, ReadableConfig jobConfig, ClassLoader classLoader) {
        this.connector = connector;
        this.jobConfig = jobConfig;
        this.classLoader = classLoader;
    }

    /** Whether the connector is known not to cast rows to {@code GenericRowData}. */
    boolean acceptsBinaryRows(KeyOptions key, Stream<String> metadataKeys) {
        return connector.equals("filesystem")
                || connector.equals("kafka")
                        && key.getKeyFormat() == null
                        && metadataKeys.allMatch(name -> name.startsWith("value."))
                        && !kafkaSourcePushesProjections();
    }

    /** Whether Flink copies each row for the next operator. A batch job always reuses objects. */
    boolean copiesRows() {
        return SCAN_CONNECTORS.contains(connector)
                && !jobConfig.get(PipelineOptions.OBJECT_REUSE)
                && jobConfig.get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.STREAMING;
    }

    /** Such a release of the connector casts every value row to GenericRowData. */
    private boolean kafkaSourcePushesProjections() {
        try {
            Class<?> source = Class.forName(KAFKA_SOURCE_CLASS, false, classLoader);
            return SupportsProjectionPushDown.class.isAssignableFrom(source);
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}
