/** Compares Lakecache with the stock engine on a folder of files. */
@NullMarked
package io.lakecache.testing.corpus;

import org.jspecify.annotations.NullMarked;
