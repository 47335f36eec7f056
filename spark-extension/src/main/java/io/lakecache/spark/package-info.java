/** The plugin and the SQL extension that users name. */
@NullMarked
package io.lakecache.spark;

import org.jspecify.annotations.NullMarked;
