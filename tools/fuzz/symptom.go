package fuzz

import (
	"regexp"
	"strings"

	"scoria/tools/child"
)

// A Kind is a way in which a launch goes wrong.
type Kind string

// The kinds. A launch that goes right has the empty one.
const (
	WrongValues Kind = "wrong-values"
	Crash       Kind = "crash"
	Hang        Kind = "hang"
	OutOfMemory Kind = "out-of-memory"
	// Failure is an error code from OpenCL.
	Failure Kind = "failure"
	// Undefined is for a kernel that has no right result.
	Undefined Kind = "undefined"
)

// A Symptom is what a launch must keep while it shrinks.
type Symptom struct {
	Kind Kind `json:"kind"`
	// Message tells crashes apart, and failures. Numbers that depend on the kernel are replaced by N.
	Message string `json:"message,omitempty"`
}

func (s Symptom) String() string {
	return strings.TrimSuffix(strings.ReplaceAll(string(s.Kind), "-", " ")+": "+s.Message, ": ")
}

var (
	// signalReport is how Go reports a signal in C code. Addresses are random, except for their places in a page.
	signalReport = regexp.MustCompile(`(?m)^(SIG[A-Z]+): .*\nPC=0x[0-9a-f]*([0-9a-f]{3}) `)
	goFailure    = regexp.MustCompile(`(?m)^(panic|fatal error): .*`)
	ownLine      = regexp.MustCompile(`(?m)^scoria: (?:error|notice): (.*)\n?`)
	position     = regexp.MustCompile(`\S+:\d+:\d+: `)
	number       = regexp.MustCompile(`\b(0x[0-9a-fA-F]+|\d+)\b`)
)

// symptomOfEnding describes a child that gave no answer.
func symptomOfEnding(o child.Outcome) Symptom {
	switch o.Ending {
	case child.TimedOut:
		return Symptom{Kind: Hang}
	case child.OutOfMemory:
		return Symptom{Kind: OutOfMemory}
	default:
	}
	if failure := goFailure.FindString(o.Log); failure != "" {
		return Symptom{Crash, generalize(failure)}
	}
	how, said := o.Reason, o.Log
	if match := signalReport.FindStringSubmatchIndex(o.Log); match != nil {
		how, said = o.Log[match[2]:match[3]], o.Log[:match[0]]
		// An abort is always at the same place, in the C library.
		if how != "SIGABRT" {
			return Symptom{Crash, how + " at an address that ends in " + o.Log[match[4]:match[5]]}
		}
	}
	return Symptom{Crash, strings.TrimSuffix(how+": "+generalize(lastWords(ownLine.ReplaceAllString(said, ""))), ": ")}
}

var complaint = regexp.MustCompile(`(?im)^.*(assert|error|unreachable|unhandled|unsupported|fail).*$`)

// lastWords picks the line of a driver's output that says why it ended. It may have printed the whole shader as well.
func lastWords(output string) string {
	if complaints := complaint.FindAllString(output, -1); complaints != nil {
		return complaints[len(complaints)-1]
	}
	output = strings.TrimSpace(output)
	return output[strings.LastIndexByte(output, '\n')+1:]
}

// symptomOfError describes an error of OpenCL, for which Scoria's log may have the reason.
func symptomOfError(err, log string) Symptom {
	reason := firstLine(err)
	if match := ownLine.FindStringSubmatch(log); match != nil {
		reason = match[1]
	}
	return Symptom{Failure, generalize(reason)}
}

func generalize(message string) string {
	const longest = 200
	message = number.ReplaceAllString(position.ReplaceAllString(strings.TrimSpace(message), ""), "N")
	return strings.ToValidUTF8(message[:min(len(message), longest)], "")
}

// isScorias reports whether a crash was in Go code, of which a driver has none.
func (s Symptom) isScorias() bool { return s.Kind == Crash && goFailure.MatchString(s.Message) }
