/** {@code COPY INTO} and streaming tables, on real tables and through the packaged jar. */
package dev.longshore.e2e.sql;
