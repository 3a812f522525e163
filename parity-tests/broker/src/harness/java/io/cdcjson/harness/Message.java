package io.cdcjson.harness;

/** A Kafka record. The key may be null, and so is the value of a tombstone. */
public record Message(String key, String value) {}
