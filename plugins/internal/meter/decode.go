package meter

import (
	"encoding/binary"
	"fmt"
)

// The opcodes that have operands in the code, or that the meter writes.
const (
	opUnreachable  = 0x00
	opNop          = 0x01
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opElse         = 0x05
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opReturn       = 0x0f
	opCall         = 0x10
	opCallIndirect = 0x11
	opDrop         = 0x1a
	opSelect       = 0x1b
	opSelectTyped  = 0x1c
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opLocalTee     = 0x22
	opGlobalGet    = 0x23
	opGlobalSet    = 0x24
	opTableGet     = 0x25
	opTableSet     = 0x26
	opFirstAccess  = 0x28 // loads and stores
	opLastAccess   = 0x3e
	opMemorySize   = 0x3f
	opMemoryGrow   = 0x40
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opFirstNumeric = 0x45
	opI32Eqz       = 0x45
	opI32LtS       = 0x48
	opI32Add       = 0x6a
	opI32Sub       = 0x6b
	opI32Or        = 0x72
	opI32ShrU      = 0x76
	opLastNumeric  = 0xc4
	opRefNull      = 0xd0
	opRefIsNull    = 0xd1
	opRefFunc      = 0xd2
	opMisc         = 0xfc
	opVector       = 0xfd
)

// What follows opMisc and opVector.
const (
	miscLastTruncate = 7
	miscMemoryInit   = 8
	miscDataDrop     = 9
	miscMemoryCopy   = 10
	miscMemoryFill   = 11
	miscTableInit    = 12
	miscElemDrop     = 13
	miscTableCopy    = 14
	miscTableGrow    = 15
	miscTableSize    = 16
	miscTableFill    = 17

	vectorConst = 12
)

type instruction struct {
	code []byte // as in the input; the first byte is the opcode
	// operand is a call's new function index, or a loop's cost.
	operand uint32
	// bulk is set if the work is in proportion to the value on top of the stack.
	bulk bool
}

func (in instruction) immediates() *reader { return &reader{rest: in.code[1:]} }

// decode reads one instruction. It must find the same boundaries as wazero, or
// a loop could hide in an operand. So it refuses padded encodings wherever wazero
// reads a single byte.
func (f *function) decode(r *reader) instruction {
	var in instruction
	mark := r.rest
	switch op := r.byte(); op {
	case opUnreachable, opNop, opElse, opEnd, opReturn, opDrop, opSelect, opRefIsNull:
	case opBlock, opLoop, opIf:
		f.blockType(r)
	case opBr, opBrIf:
		f.label(r)
	case opBrTable:
		for range r.count(maxFunctionBytes, "labels in a branch table") + 1 {
			f.label(r)
		}
	case opCall:
		in.operand = f.module.function(r)
	case opCallIndirect:
		f.module.signature(r)
		r.u32()
	case opSelectTyped:
		if r.byte() != 1 {
			r.malformed("a select must have one type")
		}
		r.valueType()
	case opLocalGet, opLocalSet, opLocalTee:
		r.index(int(f.locals), "local")
	case opGlobalGet, opGlobalSet:
		r.index(f.module.globals, "global")
	case opTableGet, opTableSet:
		r.u32()
	case opMemorySize, opMemoryGrow:
		skipMemory(r)
	case opI32Const, opI64Const, opF32Const, opF64Const:
		skipNumber(r, op)
	case opRefNull:
		r.valueType()
	case opMisc:
		in.bulk = skipMisc(r)
	case opVector:
		skipVector(r)
	default:
		if op >= opFirstAccess && op <= opLastAccess {
			skipAddress(r)
		} else if op < opFirstNumeric || op > opLastNumeric {
			r.unsupported(fmt.Sprintf("%s (opcode %#x)", featureOf(op), op))
		}
	}
	in.code = r.since(mark)
	return in
}

func featureOf(op byte) string {
	switch op {
	case 0x06, 0x07, 0x08, 0x09, 0x0a, 0x18, 0x19, 0x1f:
		return "exception handling"
	case 0x12, 0x13:
		return "tail calls"
	case 0x14, 0x15, 0xd4, 0xd5, 0xd6:
		return "typed function references"
	case 0xd3, 0xfb:
		return "garbage collection"
	case 0xfe:
		return "threads"
	case opRefFunc:
		// Each time that it runs, wazero allocates memory that no limit covers.
		return "ref.func inside a function"
	}
	return "an unknown instruction"
}

func (f *function) label(r *reader) {
	r.index(len(f.open), "label")
	f.edges++
}

func (f *function) blockType(r *reader) {
	switch {
	case r.more() && r.rest[0] == typeEmpty:
		r.byte()
	case r.more() && r.rest[0]&0xc0 == 0x40: // a negative number
		r.valueType()
	default:
		if index := r.i32(); index < 0 || index >= int64(len(f.module.types)) {
			r.malformed("there is no type %d", index)
		}
	}
}

func skipNumber(r *reader, op byte) {
	switch op {
	case opI32Const:
		r.i32()
	case opI64Const:
		r.signed(binary.MaxVarintLen64)
	case opF32Const:
		r.bytes(4)
	case opF64Const:
		r.bytes(8)
	}
}

func skipMemory(r *reader) {
	if r.byte() != 0 {
		r.unsupported("multiple memories")
	}
}

func skipAddress(r *reader) {
	switch alignment := r.u32(); {
	case alignment >= 64:
		r.unsupported("multiple memories")
	case alignment > 4:
		r.malformed("an alignment is over 16 bytes")
	}
	r.u32()
}

func skipMisc(r *reader) (bulk bool) {
	switch op := r.byte(); op {
	case miscMemoryInit:
		r.u32()
		skipMemory(r)
	case miscMemoryCopy:
		skipMemory(r)
		skipMemory(r)
	case miscMemoryFill:
		skipMemory(r)
	case miscTableInit, miscTableCopy:
		r.u32()
		r.u32()
	case miscTableGrow, miscTableFill:
		r.u32()
	case miscDataDrop, miscElemDrop, miscTableSize:
		r.u32()
		return false
	default:
		if op > miscLastTruncate {
			r.unsupported(fmt.Sprintf("an unknown instruction (opcode 0xfc %#x)", op))
		}
		return false
	}
	return true
}

func skipVector(r *reader) {
	switch op := r.byte(); {
	case op <= 11, op == 92, op == 93: // loads and stores
		skipAddress(r)
	case op <= 13: // v128.const and i8x16.shuffle
		r.bytes(16)
	case op >= 21 && op <= 34: // extract and replace a lane
		r.byte()
	case op >= 84 && op <= 91: // load and store a lane
		skipAddress(r)
		r.byte()
	case op >= 0x80 && r.byte() != 1: // not 128 to 255 in their shortest form
		r.unsupported("relaxed SIMD or a padded SIMD opcode")
	}
}
