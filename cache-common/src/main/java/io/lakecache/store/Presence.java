package io.lakecache.store;

/** What a warm-up finds of an entry that it wants to hold. */
public enum Presence {
    /** It is stored, and now held. */
    HELD,
    /** It is not stored, and there is room to hold it. */
    MISSING,
    /** The space for held entries is taken. */
    NO_ROOM
}
