package io.lakecache.trino.warmup;

import io.lakecache.warmup.Owner;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.security.ConnectorIdentity;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.type.TimeZoneKey;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;

/** A session for looking at a table's metadata outside any query. Every property has its default. */
public record BackgroundSession(Owner owner, List<PropertyMetadata<?>> properties, String id, Instant start)
        implements ConnectorSession {
    BackgroundSession(Owner owner, List<PropertyMetadata<?>> properties) {
        this(owner, properties, "lakecache_" + UUID.randomUUID().toString().replace('-', '_'), Instant.now());
    }

    @Override
    public String getQueryId() {
        return id;
    }

    @Override
    public Optional<String> getSource() {
        return Optional.empty();
    }

    @Override
    public ConnectorIdentity getIdentity() {
        return ConnectorIdentity.ofUser(owner.user());
    }

    @Override
    public TimeZoneKey getTimeZoneKey() {
        return TimeZoneKey.getTimeZoneKey(owner.timeZone());
    }

    @Override
    public Locale getLocale() {
        return Owners.locale(owner);
    }

    @Override
    public Optional<String> getTraceToken() {
        return Optional.empty();
    }

    @Override
    public Instant getStart() {
        return start;
    }

    @Override
    public <T> T getProperty(String name, Class<T> type) {
        return type.cast(properties.stream()
                .filter(property -> property.getName().equals(name))
                .findFirst()
                .orElseThrow()
                .getDefaultValue());
    }
}
