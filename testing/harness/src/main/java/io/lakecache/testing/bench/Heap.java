package io.lakecache.testing.bench;

/** This JVM's heap. */
final class Heap {
    private Heap() {}

    static long liveBytes() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
