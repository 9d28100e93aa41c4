package ir

// open returns the block that takes the next instruction.
func (b *Builder) open() *Block {
	if b.Block == nil {
		b.Block = b.NewBlock()
	}
	return b.Block
}

func (b *Builder) end(exit Exit, control *Value) *Block {
	block := b.open()
	block.Exit, block.Control = exit, control
	b.Block = nil
	return block
}

// Start continues in block. If the present block has not ended, it falls through.
func (b *Builder) Start(block *Block) {
	b.Jump(block)
	b.Block = block
}

// Jump ends the present block with a jump. The target is never the entry block.
func (b *Builder) Jump(target *Block) {
	if b.Block != nil {
		b.end(Jump, nil).AddSucc(target)
	}
}

// Branch ends the present block with a choice on a Bool.
func (b *Builder) Branch(cond *Value, ifTrue, ifFalse *Block) {
	if ifTrue == ifFalse {
		b.Jump(ifTrue)
		return
	}
	block := b.end(If, cond)
	block.AddSucc(ifTrue)
	block.AddSucc(ifFalse)
}

// Switch ends the present block with a choice on an integer. The cases' values
// differ; their targets may repeat.
func (b *Builder) Switch(selector *Value, otherwise *Block, cases []Case) {
	block := b.end(Switch, selector)
	block.AddSucc(otherwise)
	for _, c := range cases {
		if c.Target == otherwise {
			continue
		}
		block.Cases = append(block.Cases, Case{c.Value & selector.Type.Mask(), c.Target})
		if n := len(c.Target.Preds); n == 0 || c.Target.Preds[n-1] != block {
			block.AddSucc(c.Target)
		}
	}
}

// Return ends the present block by returning result, which is nil in a void function.
func (b *Builder) Return(result *Value) { b.end(Return, result) }

// Unreachable ends the present block with a promise that it never runs.
func (b *Builder) Unreachable() { b.end(Unreachable, nil) }

// If emits a conditional. otherwise may be nil.
func (b *Builder) If(cond *Value, then, otherwise func()) {
	yes, no, done := b.NewBlock(), b.NewBlock(), b.NewBlock()
	b.Branch(cond, yes, no)
	b.Start(yes)
	then()
	b.Jump(done)
	b.Start(no)
	if otherwise != nil {
		otherwise()
	}
	b.Start(done)
}

// Choose emits a conditional that gives a t, and computes only the side that is taken.
func (b *Builder) Choose(cond *Value, t Type, then, otherwise func() *Value) *Value {
	result := b.NewVar(b.Zero(t))
	b.If(cond, func() { b.Set(result, then()) }, func() { b.Set(result, otherwise()) })
	return b.Get(result)
}

// While emits a loop that runs body as long as cond gives true. body may be nil.
func (b *Builder) While(cond func() *Value, body func()) {
	head, inside, done := b.NewBlock(), b.NewBlock(), b.NewBlock()
	b.Start(head)
	b.Branch(cond(), inside, done)
	b.Start(inside)
	if body != nil {
		body()
	}
	b.Jump(head)
	b.Start(done)
}

// For emits a loop over the unsigned integers from start, below limit.
func (b *Builder) For(start, limit, step *Value, body func(i *Value)) {
	i := b.NewVar(start)
	b.While(func() *Value { return b.Binary(OpULt, b.Get(i), limit) }, func() {
		body(b.Get(i))
		b.Set(i, b.Binary(OpAdd, b.Get(i), step))
	})
}

// finish ends the blocks that are still open, and drops those that nothing reaches.
func (b *Builder) finish() {
	for _, block := range b.Blocks {
		if block.Exit != Open {
			continue
		}
		b.Block = block
		if b.Func.Result == Void {
			b.Return(nil)
		} else {
			b.Return(b.Zero(b.Func.Result))
		}
	}
	b.Order()
}
