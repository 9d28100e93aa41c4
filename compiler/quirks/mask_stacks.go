package quirks

import (
	"fmt"

	"scoria/compiler/ir"
	"scoria/compiler/lower"
)

// maskStackDepth is how many selections, and how many loops, lavapipe keeps execution masks for.
const maskStackDepth = 80

// CheckNesting serves a driver that silently ignores control flow beyond some depth. It refuses a structured
// kernel that nests so deeply. Only loops can, since conditions beyond a bound are laid out flat.
func CheckNesting(k *lower.Kernel) bool {
	type depth struct{ loops, selections int }
	var open depth
	closes := make([]depth, k.Body.NumBlocks())
	for _, b := range k.Body.Blocks {
		open.loops -= closes[b.ID].loops
		open.selections -= closes[b.ID].selections
		if b.Merge == nil {
			continue
		}
		// A switch becomes selections within a loop.
		if b.Continue != nil || b.Exit == ir.Switch {
			open.loops++
			closes[b.Merge.ID].loops++
		}
		if b.Continue == nil {
			open.selections++
			closes[b.Merge.ID].selections++
		}
		if limit := maskStackDepth - driverNesting; max(open.loops, open.selections) > limit {
			ir.Fail(fmt.Errorf("its control flow nests more than %d deep, which this driver would run wrongly", limit))
		}
	}
	return false
}
