/** SFTP servers on loopback, which the tests of the packaged jar share. */
package dev.longshore.sftp.testing;
