package io.lakecache.spark.plan;

import io.lakecache.fetch.Extent;
import io.lakecache.fetch.NewestFirst;
import java.io.Serializable;
import java.util.List;

/** A range of a file that a scan would read, as a warm-up sends it to an executor. */
public interface FileSlice extends Serializable {
    NewestFirst.Age age();

    long length();

    /** The range itself, and the deletes that apply to it. */
    List<Extent> extents();
}
