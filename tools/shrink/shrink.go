// Package shrink makes a program of OpenCL C smaller for as long as it stays interesting, as C-Reduce does.
// It knows the grammar but no types, so most of what it tries does not compile, and a test should refuse that quickly.
package shrink

import (
	"context"
	"crypto/sha256"
	"sync"
)

// A Shrinker says what to keep.
type Shrinker struct {
	// Kernel names the function that is needed although nothing calls it.
	Kernel string
	// Interesting tests a candidate. Up to Jobs calls run at once, and the result does not depend on how many.
	Interesting func(ctx context.Context, source string) bool
	Jobs        int
	// Accepted is told of each candidate that has become the best.
	Accepted func(source string)
}

// A pass lists ways to change a program, in an order in which taking one leaves those before it in their places.
type pass func(*program) []edit

// passes follow the removal of statements, those that gain most first.
var passes = []pass{
	unwrapStatements, simplifyJumps, removeParentheses, removeParameters, inlineFunctions, simplifyExpressions,
	inlineVariables, removeElements, simplifyArrays, unwrapRecords, simplifyWords,
}

// A search is a shrinking in progress.
type search struct {
	*Shrinker
	best *program
	// refused has the hashes of the candidates that were not interesting.
	refused sync.Map
}

// Shrink returns the smallest interesting source that it finds before ctx ends, with one statement on each line.
func (s *Shrinker) Shrink(ctx context.Context, source string) string {
	r := &search{Shrinker: s, best: parse(tokenize(source))}
	if !s.Interesting(ctx, r.best.String()) {
		return source
	}
	r.accept(ctx, r.best)
	for before := (*program)(nil); before != r.best && ctx.Err() == nil; {
		before = r.best
		r.removeStatements(ctx)
		for _, p := range passes {
			r.run(ctx, p)
		}
	}
	return r.best.String()
}

// removeStatements goes from the outermost blocks inwards, and from long runs of statements to single ones.
func (r *search) removeStatements(ctx context.Context) {
	for depth := 0; r.best.longestBlock(depth) > 0; depth++ {
		for length := r.best.longestBlock(depth); length > 0; length /= 2 {
			r.run(ctx, func(p *program) []edit { return p.removeRuns(depth, length) })
		}
	}
}

func (r *search) run(ctx context.Context, p pass) {
	for done := 0; ctx.Err() == nil; {
		edits := p(r.best)
		edits = edits[min(done, len(edits)):]
		taken := first(ctx, len(edits), r.Jobs, func(ctx context.Context, i int) bool { return r.try(ctx, r.best.apply(edits[i])) })
		if taken < 0 {
			return
		}
		r.accept(ctx, r.best.apply(edits[taken]))
		done += taken
	}
}

func (r *search) try(ctx context.Context, candidate *program) bool {
	if !candidate.isSimplerThan(r.best) || candidate.extensions > r.best.extensions {
		return false
	}
	source := candidate.String()
	key := sha256.Sum256([]byte(source))
	if _, known := r.refused.Load(key); known {
		return false
	}
	if r.Interesting(ctx, source) {
		return true
	}
	if ctx.Err() == nil {
		r.refused.Store(key, true)
	}
	return false
}

// accept makes a candidate the best, without what it no longer uses if that is interesting too.
func (r *search) accept(ctx context.Context, candidate *program) {
	r.best = candidate
	if tidy := candidate.apply(candidate.removeUnused(r.Kernel)); r.try(ctx, tidy) {
		r.best = tidy
	}
	r.Accepted(r.best.String())
}
