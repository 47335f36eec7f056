package io.lakecache.warmup;

import java.util.List;
import java.util.Map;

/**
 * Whom a background warm-up acts for, and where their names start from. It is stored, so it holds no credential.
 *
 * @param context what else the engine needs to act as this user
 */
public record Owner(
        String user, String catalog, List<String> namespace, String timeZone, Map<String, String> context) {}
