package io.lakecache.trino.scan;

import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.security.ConnectorIdentity;
import io.trino.spi.type.TimeZoneKey;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;

/** Notes whether a function asks the session for anything but the time zone and locale, which a filter's key holds. */
final class WatchedSession implements ConnectorSession {
    private final ConnectorSession session;
    private boolean querySpecific;

    WatchedSession(ConnectorSession session) {
        this.session = session;
    }

    boolean wasQuerySpecific() {
        return querySpecific;
    }

    @Override
    public TimeZoneKey getTimeZoneKey() {
        return session.getTimeZoneKey();
    }

    @Override
    public Locale getLocale() {
        return session.getLocale();
    }

    @Override
    public String getQueryId() {
        return watched().getQueryId();
    }

    @Override
    public Optional<String> getSource() {
        return watched().getSource();
    }

    @Override
    public ConnectorIdentity getIdentity() {
        return watched().getIdentity();
    }

    @Override
    public Optional<String> getTraceToken() {
        return watched().getTraceToken();
    }

    @Override
    public Instant getStart() {
        return watched().getStart();
    }

    @Override
    public <T> T getProperty(String name, Class<T> type) {
        return watched().getProperty(name, type);
    }

    private ConnectorSession watched() {
        querySpecific = true;
        return session;
    }
}
