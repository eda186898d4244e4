package meter

import (
	"bytes"
	"slices"
)

// A dispatcher is how Go's compiler writes goto, which WebAssembly lacks:
//
//	loop block block … local.get $next br_table … end CODE end CODE … end
//
// Every jump, even the one past an if statement, sets $next and branches to the
// loop, where it would pay the meter and then an indirect branch. Two rewrites that
// change no result avoid most of that: a jump forward leaves its target's block
// directly, and 0, with which every call begins, is tested for before the table.
type dispatcher struct {
	loop    int    // its index in the body
	next    []byte // the local's index, as it is encoded
	targets []int  // for each value of $next, the start of the block that it leaves
}

// noteDispatcher is shown each branch table before it is added to the body.
func (f *function) noteDispatcher(table instruction) {
	last := len(f.body) - 1
	if last < 0 || f.body[last].code[0] != opLocalGet {
		return
	}
	get, loop := f.body[last], last-1
	for f.opens(loop, opBlock) {
		loop--
	}
	if !f.opens(loop, opLoop) {
		return
	}
	f.dispatcher = dispatcher{loop: loop, next: get.code[1:]}
	labels := table.immediates()
	for range labels.u32() {
		f.dispatcher.targets = append(f.dispatcher.targets, f.labelled(labels.u32()).start)
	}
	if label, ok := f.labelFor(0); ok {
		f.add(instruction{code: []byte{opI32Eqz}})
		f.add(instruction{code: code{}.with(opBrIf, label)})
		f.add(get)
		f.edges++
	}
}

// opens reports whether the instruction at i opens a block or loop with no type.
func (f *function) opens(i int, op byte) bool {
	return i >= 0 && bytes.Equal(f.body[i].code, []byte{op, typeEmpty})
}

// labelFor returns the label of the block that the dispatcher leaves for a value,
// if it is one of the dispatcher's own and is still open.
func (f *function) labelFor(value int64) (label uint32, ok bool) {
	d := &f.dispatcher
	if value < 0 || value >= int64(len(d.targets)) || d.targets[value] <= d.loop {
		return 0, false
	}
	i, open := slices.BinarySearchFunc(f.open, d.targets[value], func(b block, start int) int { return b.start - start })
	return uint32(len(f.open) - 1 - i), open
}

// shortcut is shown each br before it is added, and returns the one to add.
func (f *function) shortcut(branch instruction) instruction {
	d := &f.dispatcher
	if d.next == nil || f.labelled(branch.immediates().u32()).start != d.loop {
		return branch
	}
	value, set := f.body[len(f.body)-2], f.body[len(f.body)-1]
	if value.code[0] != opI32Const || set.code[0] != opLocalSet || !bytes.Equal(set.code[1:], d.next) {
		return branch
	}
	if label, ok := f.labelFor(value.immediates().i32()); ok {
		return instruction{code: code{}.with(opBr, label)}
	}
	return branch
}
