package child

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// watchMemory calls exceeded once pid holds more than limit bytes. A resource limit would not do:
// it counts address space, of which Go and GPU drivers reserve far more than they use.
func watchMemory(ctx context.Context, pid int, limit int64, exceeded func()) {
	ticker := time.NewTicker(100 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if resident(strconv.Itoa(pid)) > limit {
				exceeded()
				return
			}
		}
	}
}

// resident returns the memory of a process and its descendants. One that has gone holds none.
func resident(pid string) int64 {
	var size, pages int64
	statm, err := os.ReadFile("/proc/" + pid + "/statm")
	if err != nil {
		return 0
	}
	if _, err := fmt.Sscan(string(statm), &size, &pages); err != nil {
		return 0
	}
	total := pages * int64(os.Getpagesize())
	children, _ := os.ReadFile("/proc/" + pid + "/task/" + pid + "/children")
	for child := range strings.FieldsSeq(string(children)) {
		total += resident(child)
	}
	return total
}
