/** What a scan's filter is, and how its tasks are laid out. Runs on the driver. */
@NullMarked
package io.lakecache.spark.plan;

import org.jspecify.annotations.NullMarked;
