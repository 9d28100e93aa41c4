package ir

import "errors"

// failure unwinds to Catch from a pass that cannot go on.
type failure struct{ error }

// Fail ends the work on a body. The caller of the passes has deferred Catch.
func Fail(err error) { panic(failure{err}) }

// FailAt is Fail for something about an instruction that the target cannot do.
func FailAt(v *Value, problem string) {
	if v.Pos != nil {
		problem = v.Pos.String() + ": error: " + problem
	}
	Fail(errors.New(problem))
}

// Catch stores the error of a Fail, when deferred. Other panics go on.
func Catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case failure:
		*err = r.error
	default:
		panic(r)
	}
}
