package vk

import (
	"cmp"
	"strconv"
	"strings"

	"scoria/compiler/layout"
	"scoria/internal/log"
	"scoria/internal/settings"
)

func (a *adapter) describeSubgroups() {
	p, c := a.physical, &a.config
	if c.subgroups {
		const known = layout.SubgroupClustered<<1 - 1
		c.SubgroupSize, c.SubgroupOps = p.SubgroupSize, layout.SubgroupOps(p.SubgroupOps)&known
	}
	if c.fixedSubgroups {
		c.SubgroupControl = layout.SubgroupControl{MinSize: p.MinSubgroupSize, MaxSize: p.MaxSubgroupSize, MaxCount: p.MaxFixedSubgroups}
	}
	choice := log.Choice(settings.SubgroupSize)
	c.SubgroupsAreRows = choice == "row"
	if size, err := strconv.ParseUint(choice, 10, 32); err == nil {
		c.ChosenSubgroupSize = uint32(size)
	}
	c.Adreno = strings.Contains(cmp.Or(settings.DeviceName.Get(), p.Name), "Adreno")
}

// subgroupRequest is what a pipeline asks of its sub-groups. The zero value leaves them to the driver.
type subgroupRequest struct {
	size uint32
	full bool
}

// subgroups returns as much as Vulkan lets the current region ask for.
func (l *launch) subgroups() (r subgroupRequest) {
	code, d := l.kernel.code, l.kernel.dev
	size := uint64(code.SubgroupSize)
	if size == 0 {
		return r
	}
	row := l.region[0].local
	if code.FlatGroups {
		row = l.groupSize()
	}
	r.full = d.config.FullSubgroups && row%size == 0
	if d.config.fixedSubgroups && l.groupSize() <= size*uint64(d.physical.MaxFixedSubgroups) {
		r.size = code.SubgroupSize
	}
	return r
}
