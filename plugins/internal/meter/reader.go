package meter

import (
	"encoding/binary"
	"fmt"
	"math"
)

// A reader decodes Wasm's binary format. After its first error it yields zeros,
// so that callers need to check only at the end.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
	r.rest = nil
}

func (r *reader) malformed(format string, args ...any) {
	r.fail("it is not valid WebAssembly: "+format, args...)
}

func (r *reader) unsupported(feature string) {
	r.fail("it uses %s, which the sandbox does not support", feature)
}

// atMost returns n, or fails if n is over limit.
func (r *reader) atMost(n, limit uint64, what string) uint64 {
	if n > limit {
		r.fail("it has %d %s, over the limit of %d", n, what, limit)
		return 0
	}
	return n
}

func (r *reader) more() bool { return len(r.rest) > 0 }

func (r *reader) finish() {
	if r.more() {
		r.malformed("bytes are left over")
	}
}

// since returns what has been read since r.rest was mark.
func (r *reader) since(mark []byte) []byte { return mark[:len(mark)-len(r.rest)] }

func (r *reader) bytes(n uint32) []byte {
	if uint64(n) > uint64(len(r.rest)) {
		r.malformed("it is cut short")
		return nil
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) sized() []byte { return r.bytes(r.u32()) }

func (r *reader) byte() byte {
	if b := r.bytes(1); b != nil {
		return b[0]
	}
	return 0
}

func (r *reader) u32() uint32 {
	value, n := binary.Uvarint(r.rest)
	if n <= 0 || n > binary.MaxVarintLen32 || value > math.MaxUint32 {
		r.malformed("a number is cut short or too long")
		return 0
	}
	r.rest = r.rest[n:]
	return uint32(value)
}

func (r *reader) signed(maxBytes int) int64 {
	var value int64
	for i := range maxBytes {
		b := r.byte()
		if b < 0x80 {
			return value | int64(int8(b<<1)>>1)<<(7*i)
		}
		value |= int64(b&0x7f) << (7 * i)
	}
	r.malformed("a number is too long")
	return 0
}

func (r *reader) i32() int64 {
	value := r.signed(binary.MaxVarintLen32)
	if value != int64(int32(value)) {
		r.malformed("a number is too long")
	}
	return value
}

// count reads the length of a list.
func (r *reader) count(limit uint32, what string) uint32 {
	n := uint32(r.atMost(uint64(r.u32()), uint64(limit), what))
	if int(n) > len(r.rest) {
		r.malformed("it is cut short")
		return 0
	}
	return n
}

// index reads an index into a list of count things.
func (r *reader) index(count int, what string) uint32 {
	i := r.u32()
	if uint64(i) >= uint64(count) {
		r.malformed("there is no %s %d", what, i)
		return 0
	}
	return i
}

const (
	typeEmpty     = 0x40
	typeFunction  = 0x60
	typeExternref = 0x6f
	typeFuncref   = 0x70
	typeV128      = 0x7b
	typeI32       = 0x7f
)

func (r *reader) valueType() {
	if t := r.byte(); t != typeExternref && t != typeFuncref && (t < typeV128 || t > typeI32) {
		r.unsupported(fmt.Sprintf("value type %#x (typed references, garbage collection or exceptions)", t))
	}
}

func appendU32(dst []byte, n uint32) []byte { return binary.AppendUvarint(dst, uint64(n)) }

func appendSigned(dst []byte, n int64) []byte {
	for ; n < -0x40 || n >= 0x40; n >>= 7 {
		dst = append(dst, byte(n)|0x80)
	}
	return append(dst, byte(n)&0x7f)
}

func appendSized(dst, content []byte) []byte {
	return append(appendU32(dst, uint32(len(content))), content...)
}
