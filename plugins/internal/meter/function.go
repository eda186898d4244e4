package meter

import "bytes"

const (
	maxFunctionBytes = 512 << 10
	maxLocals        = 10_000
	// A compile cannot be stopped within a function. See weigh.
	maxFunctionWork = 300_000
	maxModuleWork   = 30_000_000
)

// Costs are in instructions.
const (
	// callOutCost is for an instruction that leaves native code.
	callOutCost = 50
	// costPerLevel makes a large function, whose frame may be large too, count
	// as several levels of call depth.
	costPerLevel = 500
)

// A function is one decoded body.
type function struct {
	module    *module
	signature signature

	groups       uint32 // of declared locals
	declarations []byte
	locals       uint32 // parameters included
	body         []instruction

	// cost is that of the instructions outside every loop. Only a loop can be
	// jumped back to, so each instruction runs at most once per entry to the
	// innermost loop or function around it, and that entry can pay for it.
	cost  uint32
	calls bool
	edges uint64 // branches, joins and calls

	open       []block // the enclosing ones, from the function's own inwards
	dispatcher dispatcher
}

// A block has the indexes in the body of its first instruction, and of the
// innermost loop at that point.
type block struct{ start, loop int }

// outside is the index of what comes before the body.
const outside = -1

func (f *function) labelled(label uint32) block { return f.open[len(f.open)-1-int(label)] }

func (m *module) rewriteCode(r *reader) []byte {
	count := r.count(maxFunctions, "functions")
	if int(count) != len(m.functions) {
		r.malformed("it has %d functions, but %d bodies", len(m.functions), count)
	}
	out := appendU32(make([]byte, 0, len(r.rest)*3/2), count)
	var f function
	var metered []byte
	for _, signature := range m.functions {
		body := &reader{rest: r.sized()}
		f = function{module: m, signature: signature, body: f.body[:0]}
		if f.read(body); body.err != nil {
			r.fail("%w", body.err)
			return nil
		}
		metered = f.appendMetered(metered[:0])
		out = appendSized(out, metered)
	}
	return out
}

func (m *module) outlineCode() []byte {
	trap := appendSized(nil, []byte{0, opUnreachable, opEnd})
	return append(appendU32(nil, uint32(len(m.functions))), bytes.Repeat(trap, len(m.functions))...)
}

func (f *function) read(r *reader) {
	r.atMost(uint64(len(r.rest)), maxFunctionBytes, "bytes in a function")
	f.readLocals(r)
	f.cost = f.locals
	f.open = []block{{outside, outside}}
	for len(f.open) > 0 {
		in := f.decode(r)
		if r.err != nil {
			return
		}
		f.add(in)
	}
	r.finish()
	f.weigh(r)
}

func (f *function) readLocals(r *reader) {
	f.groups = r.count(maxLocals, "locals in a function")
	f.locals = f.signature.params
	mark := r.rest
	for range f.groups {
		f.locals = uint32(r.atMost(uint64(f.locals)+uint64(r.u32()), maxLocals, "locals in a function"))
		r.valueType()
	}
	f.declarations = r.since(mark)
}

// add appends an instruction, and charges it to the loop around it.
func (f *function) add(in instruction) {
	here, loop, cost := len(f.body), f.labelled(0).loop, uint32(1)
	switch in.code[0] {
	case opLoop:
		f.open = append(f.open, block{here, here})
		f.edges += 3 // with the meter's own branch and call
	case opBlock, opIf:
		f.open = append(f.open, block{here, loop})
		f.edges++
	case opEnd:
		f.open = f.open[:len(f.open)-1]
	case opBrTable:
		f.noteDispatcher(in)
	case opBr:
		in = f.shortcut(in)
	case opCall, opCallIndirect:
		f.calls = true
		f.edges++
	case opMemoryGrow:
		cost = callOutCost
		f.edges++
	}
	if in.bulk {
		cost = callOutCost
		f.edges++
	}
	f.body = append(f.body, in)
	if loop == outside {
		f.cost += cost
	} else {
		f.body[loop].operand += cost
	}
}

// weigh bounds the compiler's work, which a small file can make huge: at every
// edge it may have to revisit the function's code, and to place every local,
// mutable global and block result.
func (f *function) weigh(r *reader) {
	const workPerValue, what = 500, "units of work for the compiler (branches times size)"
	m := f.module
	values := uint64(f.locals) + uint64(m.variables) + uint64(m.widest)
	work := (f.edges + 1) * (uint64(len(f.body)) + workPerValue*values) / 1000
	m.work = r.atMost(m.work+r.atMost(work, maxFunctionWork, what+" in a function"), maxModuleWork, what)
}

// levels is how much of the call depth a call of f takes. A function that makes
// no calls can only be the last on the stack, and is spared the counting.
func (f *function) levels() uint32 {
	if !f.calls {
		return 0
	}
	return 1 + (uint32(len(f.body))+f.locals)/costPerLevel
}
