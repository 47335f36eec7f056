package io.lakecache.config;

/** A setting that stops start-up. */
public final class InvalidSettingException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final String key;
    private final String problem;

    /** The key is hyphenated, without the {@code lakecache.} prefix. */
    public InvalidSettingException(String key, String problem) {
        super("Invalid lakecache." + key + ": " + problem);
        this.key = key;
        this.problem = problem;
    }

    public String key() {
        return key;
    }

    public String problem() {
        return problem;
    }
}
