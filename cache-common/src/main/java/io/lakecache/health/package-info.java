/** How much a table's partitions suffer from small files and deletes, and what that means for writes. */
@NullMarked
package io.lakecache.health;

import org.jspecify.annotations.NullMarked;
