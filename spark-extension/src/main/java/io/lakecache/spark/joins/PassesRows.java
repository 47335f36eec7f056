package io.lakecache.spark.joins;

/** A plan node of ours that gives the rows of its child, less some that the query would drop anyway. */
public interface PassesRows {}
