package io.cdcjson.parity.avro;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;

import org.apache.flink.avro.shaded.com.fasterxml.jackson.databind.ObjectMapper;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

import javax.net.ssl.SSLContext;

/** The two documented REST calls of Confluent's Schema Registry that Flink's formats make. */
public final class LoopbackRegistry implements AutoCloseable {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    static {
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    public final AtomicInteger fetchCount = new AtomicInteger();
    public final List<String> subjects = new CopyOnWriteArrayList<>();

    /** Unless it is zero, every request gets this HTTP status. */
    public volatile int failureStatus;

    /** Unless it is null, a request must have this Authorization header. */
    public volatile String authorization;

    private final List<String> schemas = new CopyOnWriteArrayList<>();
    private final HttpServer server;

    public LoopbackRegistry() {
        this(null);
    }

    /** Serves HTTPS, unless {@code tlsContext} is null. */
    public LoopbackRegistry(SSLContext tlsContext) {
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        try {
            server =
                    tlsContext == null
                            ? HttpServer.create(address, 0)
                            : HttpsServer.create(address, 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (tlsContext != null) {
            ((HttpsServer) server).setHttpsConfigurator(new HttpsConfigurator(tlsContext));
        }
        server.createContext("/", this::handle);
        // The server's thread inherits being a daemon from the one that starts it.
        CompletableFuture.runAsync(server::start, LoopbackRegistry::runAsDaemon).join();
    }

    private static void runAsDaemon(Runnable task) {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
    }

    public String getUrl() {
        String scheme = server instanceof HttpsServer ? "https" : "http";
        return scheme + "://localhost:" + server.getAddress().getPort();
    }

    /** Returns the schema's id. */
    public synchronized int register(String schema) {
        if (!schemas.contains(schema)) {
            schemas.add(schema);
        }
        return schemas.indexOf(schema) + 1;
    }

    private void handle(HttpExchange exchange) throws IOException {
        String[] path = exchange.getRequestURI().getPath().split("/");
        String header = exchange.getRequestHeaders().getFirst("Authorization");
        if (failureStatus != 0) {
            respondWithError(exchange, failureStatus, 50001, "Error in the backend data store");
        } else if (authorization != null && !authorization.equals(header)) {
            respondWithError(exchange, 401, 401, "Unauthorized");
        } else if (exchange.getRequestMethod().equals("POST")) {
            subjects.add(path[2]);
            String schema = MAPPER.readTree(exchange.getRequestBody()).get("schema").asText();
            respond(exchange, 200, Map.of("id", register(schema)));
        } else {
            fetchCount.incrementAndGet();
            int id = Integer.parseInt(path[3]);
            if (id < 1 || id > schemas.size()) {
                respondWithError(exchange, 404, 40403, "Schema not found");
            } else {
                respond(exchange, 200, Map.of("schema", schemas.get(id - 1)));
            }
        }
    }

    private static void respondWithError(HttpExchange exchange, int status, int code, String text)
            throws IOException {
        respond(exchange, status, Map.of("error_code", code, "message", text));
    }

    private static void respond(HttpExchange exchange, int status, Object body) throws IOException {
        byte[] bytes = MAPPER.writeValueAsBytes(body);
        exchange.getResponseHeaders().set("Content-Type", "application/vnd.schemaregistry.v1+json");
        exchange.sendResponseHeaders(status, bytes.length);
        exchange.getResponseBody().write(bytes);
        exchange.close();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
