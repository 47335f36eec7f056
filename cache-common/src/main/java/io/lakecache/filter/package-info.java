/** The structure of filters: which one is worth learning, and which learnt ones can stand in for another. */
@NullMarked
package io.lakecache.filter;

import org.jspecify.annotations.NullMarked;
