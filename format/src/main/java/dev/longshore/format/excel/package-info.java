/**
 * The format {@code excel}. An {@code .xlsx} file is streamed through Aalto's XML parser, and an
 * {@code .xls} file through Apache POI's record reader.
 */
@NullMarked
package dev.longshore.format.excel;

import org.jspecify.annotations.NullMarked;
