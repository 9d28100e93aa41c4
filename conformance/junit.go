package conformance

import (
	"cmp"
	"encoding/xml"
	"io"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Time     float64     `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Time    float64       `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Log     string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Type    Status `xml:"type,attr,omitempty"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes JUnit XML. It agrees with [Run.OK]: an expected failure appears as skipped,
// with its reason, and an unexpected skip as a failure. Crashes and timeouts are errors.
func (r *Run) WriteJUnit(w io.Writer) error {
	document := struct {
		XMLName xml.Name     `xml:"testsuites"`
		Name    string       `xml:"name,attr"`
		Suites  []junitSuite `xml:"testsuite"`
	}{Name: r.Setup.Platform + ", " + r.Setup.Device}
	for _, suite := range r.Suites() {
		element := junitSuite{Name: suite.Name, Tests: suite.Total(), Time: suite.Seconds}
		for _, result := range suite.Results {
			element.add(result)
		}
		document.Suites = append(document.Suites, element)
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", " ")
	return encoder.Encode(document)
}

func (s *junitSuite) add(result Result) {
	c := junitCase{Class: result.Suite, Name: result.Name, Time: result.Seconds, Log: result.Log}
	problem := &junitMessage{result.Status, cmp.Or(result.Reason, string(result.Status)), result.Command}
	if result.TestFault != "" {
		problem.Message = "the test is at fault: " + result.TestFault
	}
	switch {
	case result.Status == Pass:
	case result.Expected != "":
		c.Skipped = &junitMessage{Message: "expected " + string(result.Status) + ": " + result.Expected}
		s.Skipped++
	case result.Status == Skip && result.Change != Regressed:
		c.Skipped = &junitMessage{Message: "the test skipped itself"}
		s.Skipped++
	case result.Status == Crash || result.Status == Timeout:
		c.Error = problem
		s.Errors++
	default:
		c.Failure = problem
		s.Failures++
	}
	s.Cases = append(s.Cases, c)
}
