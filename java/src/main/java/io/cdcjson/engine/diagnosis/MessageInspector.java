package io.cdcjson.engine.diagnosis;

import io.cdcjson.config.DialectDescriptor;

import java.util.List;

/** Reads what an error or a drift warning says of a message, in the message's encoding. */
public interface MessageInspector {
    /** Returns a sentence that locates the message, after a space, or nothing. */
    String describeOrigin(byte[] message);

    /** Returns a clause on the type of the value at {@code offset}, after a comma, or nothing. */
    String describeValue(byte[] message, int offset);

    /** Returns the keys of the row at {@code offset}. */
    List<String> listKeys(byte[] message, int offset);

    static MessageInspector forJson(DialectDescriptor dialect) {
        return new MessageInspector() {
            @Override
            public String describeOrigin(byte[] message) {
                return MessageText.describeOrigin(message, dialect);
            }

            @Override
            public String describeValue(byte[] message, int offset) {
                return ", which has " + MessageText.describeType(message, offset) + " there";
            }

            @Override
            public List<String> listKeys(byte[] message, int offset) {
                return MessageText.listKeys(message, offset);
            }
        };
    }
}
