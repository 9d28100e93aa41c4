package analysis

import "scoria/compiler/ir"

// Invariance finds loop-invariant values. It knows a value by its scope: the innermost loop
// in which it may change, or nil if it changes in none.
type Invariance struct {
	loops   *Loops
	movable Movable
	scopes  []*Loop // by value ID
}

// Movable reports whether an instruction of l could run before l, if its arguments were known by then.
type Movable func(l *Loop, v *ir.Value) bool

// Speculatable is the Movable for code that the loop may never reach, and that so must be unable to fault.
func Speculatable(_ *Loop, v *ir.Value) bool {
	return v.IsPure() && (!v.IsDivision() || v.Args[1].IsConst())
}

// NewInvariance returns an Invariance for a pass that calls Learn as it walks f.
func NewInvariance(f *ir.Body, loops *Loops, movable Movable) *Invariance {
	return &Invariance{loops, movable, make([]*Loop, f.NumValues())}
}

// FindInvariance returns an Invariance that has learnt all of f.
func FindInvariance(f *ir.Body, loops *Loops, movable Movable) *Invariance {
	a := NewInvariance(f, loops, movable)
	for v := range f.Values {
		if l := loops.Of(v.Block); l != nil {
			a.Learn(l, v)
		}
	}
	return a
}

// Learn finds and returns the scope of an instruction whose innermost loop is l. Its arguments must be learnt first.
func (a *Invariance) Learn(l *Loop, v *ir.Value) *Loop {
	if !a.movable(l, v) {
		a.Pin(v, l)
		return l
	}
	var scope *Loop
	for _, arg := range v.Args {
		if around := a.Scope(l, arg); around.Level() > scope.Level() {
			scope = around
		}
	}
	// A loop with several ways in has no one place before it.
	for inner := l; inner != scope; inner = inner.Parent {
		if !inner.HasOneEntry() {
			scope = inner
			break
		}
	}
	a.Pin(v, scope)
	return scope
}

// Pin sets the scope of v, and so limits that of the values learnt from it later.
func (a *Invariance) Pin(v *ir.Value, scope *Loop) {
	if missing := int(v.ID) + 1 - len(a.scopes); missing > 0 {
		a.scopes = append(a.scopes, make([]*Loop, missing)...)
	}
	a.scopes[v.ID] = scope
}

// Scope returns the innermost loop around l, or l itself, in which v may change.
func (a *Invariance) Scope(l *Loop, v *ir.Value) *Loop {
	if int(v.ID) >= len(a.scopes) {
		return l
	}
	return commonLoop(l, a.scopes[v.ID])
}

// IsInvariant reports whether v can be had before l.
func (a *Invariance) IsInvariant(l *Loop, v *ir.Value) bool {
	return a.loops.IsOutside(l, v) || a.Scope(l, v) != l
}
