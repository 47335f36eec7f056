package io.lakecache.key;

import java.io.Serializable;

/**
 * The endpoints and credentials through which files are reached. Nothing cached is shared between scopes.
 *
 * @param confidential the store decrypts with the client's key, so nothing read from it may be written to disk
 */
public record StorageScope(Fingerprint id, boolean confidential) implements Serializable {}
