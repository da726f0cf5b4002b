/** The store for SFTP servers, on Apache MINA SSHD. */
@NullMarked
package dev.longshore.sftp;

import org.jspecify.annotations.NullMarked;
