//go:build !android

package log

import "syscall"

// write makes one system call, so that lines of several threads do not mix. It
// avoids os.Stderr, which ends the process when the pipe is broken.
func write(l Level, message string) {
	_, _ = syscall.Write(syscall.Stderr, []byte("scoria: "+l.String()+": "+message+"\n"))
}
