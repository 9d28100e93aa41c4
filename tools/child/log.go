package child

import (
	"fmt"
	"strings"
)

// A test states its set-up first and its verdict last, so both ends of its output are kept.
const (
	headSize = 16 << 10
	tailSize = 32 << 10
)

// A clippedLog is a writer that keeps the ends of its input, in bounded memory.
type clippedLog struct {
	head, tail []byte
	total      int64
}

func (l *clippedLog) Write(p []byte) (int, error) {
	l.total += int64(len(p))
	n := min(len(p), headSize-len(l.head))
	l.head = append(l.head, p[:n]...)
	l.tail = append(l.tail, p[n:]...)
	if len(l.tail) > 2*tailSize {
		l.tail = append(l.tail[:0], l.tail[len(l.tail)-tailSize:]...)
	}
	return len(p), nil
}

func (l *clippedLog) String() string {
	tail := l.tail[max(0, len(l.tail)-tailSize):]
	gap := ""
	if lost := l.total - int64(len(l.head)+len(tail)); lost > 0 {
		gap = fmt.Sprintf("\n[%d bytes left out]\n", lost)
	}
	return strings.ToValidUTF8(string(l.head)+gap+string(tail), "\uFFFD")
}
