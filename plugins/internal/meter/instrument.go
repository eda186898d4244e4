package meter

// code is a function body that is being written.
type code []byte

func (c code) op(ops ...byte) code             { return append(c, ops...) }
func (c code) with(op byte, index uint32) code { return appendU32(append(c, op), index) }
func (c code) constant(n uint32) code          { return appendSigned(append(c, opI32Const), int64(n)) }

// ifNegative opens a block that runs if the top of the stack is below zero.
func (c code) ifNegative() code { return c.constant(0).op(opI32LtS, opIf, typeEmpty) }

// The indexes of what the meter adds.
func (f *function) fuel() uint32      { return uint32(f.module.globals) }
func (f *function) depth() uint32     { return uint32(f.module.globals) + 1 }
func (f *function) tick() uint32      { return uint32(f.module.imports) }
func (f *function) tableFull() uint32 { return uint32(f.module.imports) + 1 }
func (f *function) scratch() uint32   { return f.locals }

// appendMetered writes the function. Its own code goes in a block, so that a
// branch to the outermost label also passes the way out.
func (f *function) appendMetered(dst []byte) []byte {
	c := code(appendU32(dst, f.groups+1)).op(f.declarations...).op(1, typeI32)
	c = f.enter(c).op(opBlock).op(f.signature.block...)
	for _, in := range f.body {
		switch op := in.code[0]; {
		case op == opLoop:
			c = f.adjust(c.op(in.code...), f.fuel(), opI32Sub, in.operand)
			c = f.tickIfNegative(c.with(opGlobalGet, f.fuel()))
		case op == opCall:
			c = c.with(opCall, in.operand)
		case op == opReturn:
			c = f.leave(c).op(opReturn)
		case in.bulk:
			c = f.bulk(c, in)
		default:
			c = c.op(in.code...)
		}
	}
	return f.leave(c).op(opEnd)
}

func (f *function) enter(c code) code {
	c = f.adjust(c, f.fuel(), opI32Sub, f.cost).with(opGlobalGet, f.fuel())
	if f.levels() > 0 {
		// One test serves both counters: either sign bit survives the "or".
		c = f.adjust(c, f.depth(), opI32Sub, f.levels()).with(opGlobalGet, f.depth()).op(opI32Or)
	}
	return f.tickIfNegative(c)
}

func (f *function) leave(c code) code {
	if f.levels() == 0 {
		return c
	}
	return f.adjust(c, f.depth(), opI32Add, f.levels())
}

// bulk charges an instruction for every four bytes or table entries. Even the
// largest length cannot then wrap the counter around.
func (f *function) bulk(c code, in instruction) code {
	c = c.with(opLocalTee, f.scratch()).with(opGlobalGet, f.fuel())
	c = c.with(opLocalGet, f.scratch()).constant(2).op(opI32ShrU, opI32Sub).with(opGlobalSet, f.fuel())
	c = f.tickIfNegative(c.with(opGlobalGet, f.fuel())).op(in.code...)
	if in.code[1] == miscTableGrow {
		c = c.with(opLocalTee, f.scratch()).with(opLocalGet, f.scratch())
		c = c.ifNegative().with(opCall, f.tableFull()).op(opEnd)
	}
	return c
}

func (f *function) adjust(c code, counter uint32, op byte, amount uint32) code {
	return c.with(opGlobalGet, counter).constant(amount).op(op).with(opGlobalSet, counter)
}

func (f *function) tickIfNegative(c code) code {
	c = c.ifNegative().with(opGlobalGet, f.depth())
	return c.with(opCall, f.tick()).with(opGlobalSet, f.fuel()).op(opEnd)
}
