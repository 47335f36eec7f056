package io.lakecache.trino.warmup;

import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTransactionHandle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/**
 * On the coordinator: the calls of our table functions, by query. Not every Trino tells a function that its query was
 * cancelled, but each rolls the query's transaction back.
 */
final class RunningCalls {
    private final Map<ConnectorTransactionHandle, Set<String>> queries = new ConcurrentHashMap<>();
    private final Map<String, List<CallProcessor>> calls = new ConcurrentHashMap<>();

    void begin(ConnectorTransactionHandle transaction, ConnectorSession session) {
        calls.putIfAbsent(session.getQueryId(), new CopyOnWriteArrayList<>());
        queries.computeIfAbsent(transaction, _ -> ConcurrentHashMap.newKeySet()).add(session.getQueryId());
    }

    CallProcessor add(ConnectorSession session, CallProcessor call) {
        Optional.ofNullable(calls.get(session.getQueryId())).ifPresent(ofQuery -> ofQuery.add(call));
        return call;
    }

    void end(ConnectorTransactionHandle transaction) {
        Stream.ofNullable(queries.remove(transaction))
                .flatMap(Set::stream)
                .flatMap(query -> Stream.ofNullable(calls.remove(query)))
                .flatMap(List::stream)
                .forEach(CallProcessor::cancel);
    }
}
