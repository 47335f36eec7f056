package io.lakecache.trino.warmup;

import io.lakecache.trino.engine.Caller;
import io.lakecache.warmup.Owner;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.security.SelectedRole;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Keeps in an {@link Owner} what a later query needs of a session. Extra credentials are never kept. */
final class Owners {
    private static final String ROLE = "role";
    private static final String LOCALE = "locale";
    private static final String PROPERTY = "property.";

    private Owners() {}

    static Owner of(ConnectorSession session, Caller caller, String catalog) {
        Map<String, String> context = new TreeMap<>();
        context.put(LOCALE, session.getLocale().toLanguageTag());
        session.getIdentity()
                .getConnectorRole()
                .flatMap(SelectedRole::getRole)
                .ifPresent(role -> context.put(ROLE, role));
        caller.properties().forEach((name, value) -> context.put(PROPERTY + name, value));
        return new Owner(
                session.getUser(),
                caller.catalog().orElse(catalog),
                caller.schema().stream().toList(),
                session.getTimeZoneKey().getId(),
                context);
    }

    static Optional<String> role(Owner owner) {
        return Optional.ofNullable(owner.context().get(ROLE));
    }

    static Locale locale(Owner owner) {
        return Optional.ofNullable(owner.context().get(LOCALE))
                .map(Locale::forLanguageTag)
                .orElse(Locale.getDefault());
    }

    static Map<String, String> properties(Owner owner) {
        return owner.context().entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(PROPERTY))
                .collect(Collectors.toMap(entry -> entry.getKey().substring(PROPERTY.length()), Map.Entry::getValue));
    }
}
