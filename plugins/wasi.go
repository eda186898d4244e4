package plugins

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"time"

	"github.com/tetratelabs/wazero/api"
)

// This file is all of WASI that a guest gets: three streams, clocks and random
// bytes. No call does work that the guest can make large.

type errno uint32

const (
	errnoOK          errno = 0
	errnoBadFile     errno = 8
	errnoInvalid     errno = 28
	errnoUnsupported errno = 52
)

const (
	fdStdin = iota
	fdStdout
	fdStderr
)

const (
	maxVectors     = 1024 // buffers in one read or write, or events in one poll
	maxRandomBytes = 64 << 10
)

// A syscall is one call of a WASI function.
type syscall struct {
	*instance
	memory api.Memory
	args   []uint64
}

// hostFunction adapts a WASI function to wazero.
func hostFunction(handle func(syscall) errno) api.GoModuleFunc {
	return func(ctx context.Context, module api.Module, stack []uint64) {
		call := syscall{instanceOf(ctx), module.Memory(), stack}
		call.checkTime()
		stack[0] = uint64(handle(call))
	}
}

func (s syscall) arg(i int) uint32 { return uint32(s.args[i]) }

// view returns guest memory. A bad address stops the guest, as its own load would.
func (s syscall) view(address, size uint32) []byte {
	view, ok := s.memory.Read(address, size)
	if !ok {
		s.stop(faultf("the module passed an address outside its memory"))
	}
	return view
}

func (s syscall) put32(address uint32, value int) {
	binary.LittleEndian.PutUint32(s.view(address, 4), uint32(value))
}

func (s syscall) put64(address uint32, value int64) {
	binary.LittleEndian.PutUint64(s.view(address, 8), uint64(value))
}

// transfer applies move to each buffer of a read or write, and stores the total.
func (s syscall) transfer(move func(buffer []byte) int) errno {
	if s.arg(2) > maxVectors {
		return errnoInvalid
	}
	total := 0
	for list := s.view(s.arg(1), s.arg(2)*8); len(list) > 0; list = list[8:] {
		total += move(s.view(binary.LittleEndian.Uint32(list), binary.LittleEndian.Uint32(list[4:])))
	}
	s.put32(s.arg(3), total)
	return errnoOK
}

func (s syscall) fdRead() errno {
	if s.arg(0) != fdStdin {
		return errnoBadFile
	}
	return s.transfer(func(buffer []byte) int {
		n := copy(buffer, s.stdin)
		s.stdin = s.stdin[n:]
		return n
	})
}

func (s syscall) fdWrite() errno {
	switch s.arg(0) {
	case fdStdout:
		return s.transfer(s.writeStdout)
	case fdStderr:
		return s.transfer(s.writeStderr)
	}
	return errnoBadFile
}

func (in *instance) writeStdout(buffer []byte) int {
	if len(buffer) > in.limits.OutputBytes-len(in.stdout) {
		in.stop(faultf("the module wrote over %d bytes of output", in.limits.OutputBytes))
	}
	in.stdout = append(in.stdout, buffer...)
	return len(buffer)
}

func (in *instance) writeStderr(buffer []byte) int {
	room := in.limits.LogBytes - len(in.stderr)
	in.stderr = append(in.stderr, buffer[:min(len(buffer), room)]...)
	return len(buffer)
}

// fdStat describes a stream, for fd_fdstat_get and fd_filestat_get. Its type is
// "unknown", so that no library takes it for a terminal or a file.
func fdStat(size uint32) func(syscall) errno {
	return func(s syscall) errno {
		if s.arg(0) > fdStderr {
			return errnoBadFile
		}
		clear(s.view(s.arg(1), size))
		return errnoOK
	}
}

// emptyList gives the sizes of the arguments and of the environment.
func (s syscall) emptyList() errno {
	s.put32(s.arg(0), 0)
	s.put32(s.arg(1), 0)
	return errnoOK
}

// now is the guest's clock. It counts skipped sleep, and is too coarse for
// timing the host's caches.
func (in *instance) now() int64 {
	elapsed := time.Since(in.born).Truncate(time.Millisecond)
	return in.born.UnixMilli()*int64(time.Millisecond) + int64(elapsed+in.slept)
}

func (s syscall) clockTime() errno {
	s.put64(s.arg(2), s.now())
	return errnoOK
}

func (s syscall) clockResolution() errno {
	s.put64(s.arg(1), int64(time.Millisecond))
	return errnoOK
}

func (s syscall) random() errno {
	if s.arg(1) > maxRandomBytes {
		return errnoInvalid
	}
	_, _ = rand.Read(s.view(s.arg(0), s.arg(1))) // documented never to fail
	return errnoOK
}

// poll reports every event as ready. A sleep moves the guest's clock, and
// returns at once.
func (s syscall) poll() errno {
	const subscriptionBytes, eventBytes, clockEvent, absoluteTime = 48, 32, 0, 1
	count := s.arg(2)
	if count == 0 || count > maxVectors {
		return errnoInvalid
	}
	subscriptions := s.view(s.arg(0), count*subscriptionBytes)
	events := s.view(s.arg(1), count*eventBytes)
	for i := range count {
		subscription := [subscriptionBytes]byte(subscriptions[i*subscriptionBytes:])
		kind := subscription[8]
		if kind == clockEvent {
			wait := int64(binary.LittleEndian.Uint64(subscription[24:]))
			if subscription[40]&absoluteTime != 0 {
				wait -= s.now()
			}
			s.slept += max(time.Duration(wait), 0)
		}
		event := [eventBytes]byte{10: kind}
		copy(event[:8], subscription[:]) // the guest's own tag
		copy(events[i*eventBytes:], event[:])
	}
	s.put32(s.arg(3), int(count))
	return errnoOK
}

func (s syscall) exit() errno {
	if code := s.arg(0); code != 0 {
		s.stop(faultf("the module exited with code %d", code))
	}
	s.exited = true
	panic(errors.New("exit")) // wazero recovers it
}

func always(result errno) func(syscall) errno {
	return func(syscall) errno { return result }
}
