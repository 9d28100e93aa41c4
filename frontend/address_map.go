package frontend

import (
	"math/rand/v2"
	"sync"
)

// An addressMap finds the memory that an address lies in. The ranges do not overlap.
// It is a treap, since programs make hundreds of thousands of small allocations.
type addressMap struct {
	mu   sync.RWMutex
	root *addressNode
}

// Nodes are ordered by start, and a parent's priority is above its children's.
type addressNode struct {
	start, priority uint64
	memory          *Memory
	left, right     *addressNode
}

// split divides a tree into the nodes that start below an address and the others.
func (n *addressNode) split(address uint64) (below, rest *addressNode) {
	switch {
	case n == nil:
		return nil, nil
	case n.start < address:
		n.right, rest = n.right.split(address)
		return n, rest
	}
	below, n.left = n.left.split(address)
	return below, n
}

// join unites a tree with one whose nodes all start later.
func (n *addressNode) join(later *addressNode) *addressNode {
	switch {
	case n == nil:
		return later
	case later == nil:
		return n
	case n.priority > later.priority:
		n.right = n.right.join(later)
		return n
	}
	later.left = n.join(later.left)
	return later
}

func (a *addressMap) add(start uint64, m *Memory) {
	a.mu.Lock()
	defer a.mu.Unlock()
	below, above := a.root.split(start)
	a.root = below.join(&addressNode{start: start, priority: rand.Uint64(), memory: m}).join(above)
}

// addIfFree is add for memory that may overlap what is there. It reports whether it does not.
func (a *addressMap) addIfFree(start uint64, m *Memory) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	below, above := a.root.split(start + m.Size)
	last := below
	for last != nil && last.right != nil {
		last = last.right
	}
	free := last == nil || last.start+last.memory.Size <= start
	if free {
		below = below.join(&addressNode{start: start, priority: rand.Uint64(), memory: m})
	}
	a.root = below.join(above)
	return free
}

// remove returns the memory that starts at an address, or nil.
func (a *addressMap) remove(start uint64) *Memory {
	a.mu.Lock()
	defer a.mu.Unlock()
	below, rest := a.root.split(start)
	found, above := rest.split(start + 1)
	if a.root = below.join(above); found == nil {
		return nil
	}
	return found.memory
}

func (a *addressMap) find(address uint64) (m *Memory, offset uint64) {
	a.mu.RLock()
	defer a.mu.RUnlock()
	for n := a.root; n != nil; {
		switch {
		case address < n.start:
			n = n.left
		case address-n.start >= n.memory.Size:
			n = n.right
		default:
			return n.memory, address - n.start
		}
	}
	return nil, 0
}

// each visits all the memory. Nothing else may use the map meanwhile.
func (n *addressNode) each(visit func(*Memory)) {
	if n != nil {
		n.left.each(visit)
		visit(n.memory)
		n.right.each(visit)
	}
}
