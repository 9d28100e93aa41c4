// Package log writes the driver's messages to standard error, and on Android
// to logcat too. SCORIA_LOG, read at the first message, says how many.
package log

import (
	"fmt"
	"sync"
	"sync/atomic"
	"syscall"

	"scoria/internal/settings"
)

// Level is the importance of a message. A level includes those before it.
type Level int32

// The levels.
const (
	// Notice is always shown. It is for what the user asked for or must put right.
	Notice Level = iota
	// Error is for the reason behind an error code.
	Error
	// Warn is for a slow or surprising path.
	Warn
	// Info is for devices found and programs built.
	Info
	// Debug is for everything else.
	Debug
)

var names = [...]string{Notice: "notice", Error: "error", Warn: "warn", Info: "info", Debug: "debug"}

func (l Level) String() string { return names[l] }

var (
	configure sync.Once
	threshold atomic.Int32
)

func readSetting() {
	name, err := settings.Log.Choice()
	if err != nil {
		// Whoever wrote SCORIA_LOG=1 wants to see something.
		write(Notice, err.Error()+"; using error")
		name = Error.String()
	}
	for level := range names {
		if names[level] == name {
			threshold.Store(int32(level))
		}
	}
}

// Choice reads a setting that has choices, and tells the user if its value is none of them.
func Choice(s *settings.Setting) string {
	value, err := s.Choice()
	if err != nil {
		Noticef("%v; ignoring it", err)
	}
	return value
}

// Enabled reports whether messages of a level are shown. Hot paths check it
// first, since passing arguments allocates.
func Enabled(l Level) bool {
	configure.Do(readSetting)
	return int32(l) <= threshold.Load()
}

// write makes one system call, so that lines of several threads do not mix. It
// avoids os.Stderr, which ends the process when the pipe is broken.
func write(l Level, message string) {
	_, _ = syscall.Write(syscall.Stderr, []byte("scoria: "+l.String()+": "+message+"\n"))
	writeToSystem(l, message)
}

func logf(l Level, format string, args ...any) {
	if Enabled(l) {
		write(l, fmt.Sprintf(format, args...))
	}
}

// Noticef logs a line at level Notice.
func Noticef(format string, args ...any) { logf(Notice, format, args...) }

// Errorf logs a line at level Error.
func Errorf(format string, args ...any) { logf(Error, format, args...) }

// Warnf logs a line at level Warn.
func Warnf(format string, args ...any) { logf(Warn, format, args...) }

// Infof logs a line at level Info.
func Infof(format string, args ...any) { logf(Info, format, args...) }

// Debugf logs a line at level Debug.
func Debugf(format string, args ...any) { logf(Debug, format, args...) }
