package plugins

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// The exports that the host calls.
const (
	exportStart      = "_start"
	exportInitialize = "_initialize"
	exportHandle     = "belay_handle"
)

// An instance is one running copy of a module. It serves one call at a time.
type instance struct {
	life    context.Context
	program *program
	limits  *Limits
	born    time.Time

	// self carries the instance to the host functions.
	self   context.Context
	module api.Module
	memory memory
	entry  api.Function
	slept  time.Duration
	exited bool

	// These belong to the current call.
	caller                context.Context
	began                 time.Time
	message               []byte
	stdin, stdout, stderr []byte
	stopped               error
}

type instanceKey struct{}

func instanceOf(ctx context.Context) *instance { return ctx.Value(instanceKey{}).(*instance) }

// call gives the guest one message, and returns its reply. The reply is valid
// until the next call.
func (in *instance) call(ctx context.Context, now time.Time, write func([]byte) []byte) ([]byte, error) {
	in.caller, in.began = ctx, now
	defer func() { in.caller = nil }()
	in.message = append(write(in.message[:0]), '\n')
	in.stdin, in.stdout, in.stderr = in.message, in.stdout[:0], in.stderr[:0]

	if err := in.run(); err != nil && !in.exited {
		return nil, in.explain(err)
	}
	return oneLine(in.stdout)
}

func (in *instance) run() error {
	if in.module == nil {
		if err := in.start(); err != nil {
			return err
		}
	}
	return in.entry.CallWithStack(in.self, nil)
}

func (in *instance) start() error {
	in.self = context.WithValue(context.Background(), instanceKey{}, in)
	in.memory.owner = in
	ctx := experimental.WithMemoryAllocator(in.self, &in.memory)
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions()
	module, err := in.program.runtime.InstantiateModule(ctx, in.program.compiled, config)
	if err != nil {
		return err
	}
	in.module = module
	in.entry = module.ExportedFunction(in.program.entry)
	if initialize := module.ExportedFunction(exportInitialize); initialize != nil {
		return initialize.CallWithStack(in.self, nil)
	}
	return nil
}

// stop unwinds the guest from within a host function. wazero recovers the panic.
func (in *instance) stop(cause error) {
	in.stopped = cause
	panic(cause)
}

// checkTime stops a guest whose time is up.
func (in *instance) checkTime() {
	switch {
	case in.life.Err() != nil:
		in.stop(ErrClosed)
	case in.caller.Err() != nil:
		in.stop(in.caller.Err())
	case time.Since(in.began) > in.limits.CallTime:
		in.stop(faultf("the module timed out after %v", in.limits.CallTime))
	}
}

// explain turns wazero's error into ours.
func (in *instance) explain(err error) error {
	if in.stopped != nil && !errors.As(in.stopped, new(*Fault)) {
		return in.stopped
	}
	fault, ok := errors.AsType[*Fault](in.stopped)
	if !ok {
		fault = &Fault{Cause: "the module trapped", Detail: firstLine(err.Error())}
	}
	// A guest's last words, such as a panic, are what its author needs.
	if words := firstLine(string(in.stderr)); words != "" {
		fault.Detail = strings.TrimPrefix(fault.Detail+"; it logged: "+words, "; ")
	}
	return fault
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return clip(line, maxTextBytes)
}

// oneLine returns the only line of output. With a second line, or none, the
// guest may be a message out of step with the host.
func oneLine(output []byte) ([]byte, error) {
	line := bytes.TrimSpace(output)
	if len(line) == 0 {
		return nil, faultf("the module wrote no reply")
	}
	if bytes.IndexByte(line, '\n') >= 0 {
		return nil, faultf("the module wrote more than one line")
	}
	return line, nil
}

// reusable reports whether an instance that has just answered may answer again.
// One that has used over half its memory is likely to be leaking.
func (in *instance) reusable() bool {
	return in.program.entry == exportHandle && !in.exited &&
		len(in.memory.buffer) <= in.limits.MemoryBytes/2
}

func (in *instance) close() {
	if in.module != nil {
		_ = in.module.Close(context.Background()) // it has no files to fail on
	}
	in.memory.Free() // wazero does not, if the module failed while starting
}
