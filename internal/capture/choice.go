package capture

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A Choice says which launches to save.
type Choice []rule

type rule struct {
	pattern     string
	first, last uint64
}

// ParseChoice reads a list such as "blur,scan_*:3-5,sum:10-". A pattern with no
// numbers stands for the first launch, and an empty list for that of every kernel.
func ParseChoice(list string) (Choice, error) {
	var choice Choice
	for item := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		r, ok := parseRule(item)
		if !ok {
			return nil, fmt.Errorf("%q is not KERNEL, KERNEL:N, KERNEL:N-M or KERNEL:N-, with launches counted from 1", item)
		}
		choice = append(choice, r)
	}
	if choice == nil {
		choice = Choice{{"*", 1, 1}}
	}
	return choice, nil
}

func parseRule(item string) (r rule, ok bool) {
	pattern, numbers, numbered := strings.Cut(item, ":")
	if !numbered {
		numbers = "1"
	}
	first, last, isRange := strings.Cut(numbers, "-")
	r = rule{pattern, number(first), number(last)}
	if !isRange {
		r.last = r.first
	} else if last == "" {
		r.last = math.MaxUint64
	}
	_, err := path.Match(pattern, "")
	return r, err == nil && pattern != "" && 1 <= r.first && r.first <= r.last
}

// number returns 0 for what is not a number.
func number(text string) uint64 {
	n, _ := strconv.ParseUint(text, 10, 64)
	return n
}

// Includes reports whether the nth launch of a kernel is chosen.
func (c Choice) Includes(kernel string, n uint64) bool {
	// To path.Match a slash is special, and a kernel from SPIR-V may have any name.
	kernel = strings.ReplaceAll(kernel, "/", "_")
	return slices.ContainsFunc(c, func(r rule) bool {
		matched, _ := path.Match(r.pattern, kernel)
		return matched && r.first <= n && n <= r.last
	})
}
