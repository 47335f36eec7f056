/** Our statements in the forms that Trino can run. */
@NullMarked
package io.lakecache.trino.sql;

import org.jspecify.annotations.NullMarked;
