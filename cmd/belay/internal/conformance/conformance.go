// Package conformance tests a built authority against the protocol, and against
// its author's cases, in the real sandbox and with no network.
package conformance

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/belay/belay/plugins"
	"github.com/belay/belay/sdk/abi"
	"github.com/belay/belay/sdk/cases"
)

// A Grade is how a module did on one test.
type Grade string

// The grades. Warn is for what the host copes with, but a user may suffer from.
const (
	Pass Grade = "ok"
	Warn Grade = "warn"
	Fail Grade = "FAIL"
)

// A Score is how one test went.
type Score struct {
	Test  string
	Grade Grade
	// Problem says what happened, and Fix what to do about it.
	Problem, Fix string
}

// A Summary is what a run learnt of a module. A time is zero if the run ended
// before it was measured.
type Summary struct {
	Info abi.Info
	// Compile is a first load. Load is one from the disk cache, with the first
	// message. Call is the median time for one message.
	Compile, Load, Call time.Duration
	// Tests counts the scores, and Failures those that are a Fail.
	Tests, Failures int
}

// A Kit tests one module.
type Kit struct {
	Source plugins.Source
	// Cases may be empty. Its settings are used throughout.
	Cases cases.File
	// Report receives each score as it is made.
	Report func(Score)
	// Trace and Log, if set, receive each message with the module's output, and
	// the module's standard error.
	Trace func(message, output []byte)
	Log   func(text string)
}

// A run is a Kit at work.
type run struct {
	*Kit
	Summary
	// pooled keeps one instance, and fresh starts one for each message.
	pooled, fresh *plugins.Module
	// quiet keeps repeats out of the trace.
	quiet bool
}

// Run makes every test. Its error is never about the module.
func (k *Kit) Run(ctx context.Context) (Summary, error) {
	cacheDir, err := os.MkdirTemp("", "belay-plugin-test")
	if err != nil {
		return Summary{}, err
	}
	defer os.RemoveAll(cacheDir)
	r := &run{Kit: k}
	r.pooled = plugins.New(k.Source, plugins.Options{CacheDir: cacheDir, Trace: r.trace, Log: r.log})
	defer r.pooled.Close()
	r.fresh = plugins.New(k.Source, plugins.Options{CacheDir: cacheDir, Limits: plugins.Limits{InstanceAge: time.Nanosecond}})
	defer r.fresh.Close()

	for _, t := range r.prerequisites() {
		if r.do(ctx, t) == Fail {
			return r.Summary, ctx.Err()
		}
	}
	for _, t := range append(r.protocolTests(), r.caseTests()...) {
		r.do(ctx, t)
	}
	return r.Summary, ctx.Err()
}

// A test passes if run returns nil. It warns if run returns a doubt.
type test struct {
	name string
	run  func(context.Context) error
	fix  string
}

type doubt string

func (d doubt) Error() string { return string(d) }

func (r *run) do(ctx context.Context, t test) Grade {
	err := t.run(ctx)
	if ctx.Err() != nil {
		return Fail
	}
	score := Score{Test: t.name, Grade: Pass}
	if err != nil {
		score.Grade, score.Problem, score.Fix = Fail, err.Error(), t.fix
	}
	if errors.As(err, new(doubt)) {
		score.Grade = Warn
	}
	if r.Tests++; score.Grade == Fail {
		r.Failures++
	}
	r.Report(score)
	return score.Grade
}

func (r *run) trace(message, output []byte) {
	if r.Trace != nil && !r.quiet {
		r.Trace(message, output)
	}
}

func (r *run) log(text string) {
	if r.Log != nil && !r.quiet {
		r.Log(text)
	}
}

// prerequisites are what every other test depends on.
func (r *run) prerequisites() []test {
	return []test{
		{"loads", r.loads, "Build a WASI preview 1 module that exports memory, and belay_handle or _start. " +
			"For Go: GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared"},
		{"describes itself", r.describes, `Answer {"op":"describe"} with one line: {"abi":1,"info":{"name":…,"version":…,"methodology":…}}. ` +
			`If it needs settings, give them as "settings" in the cases file. A Go module that calls sdk.Register needs -buildmode=c-shared.`},
	}
}

func (r *run) loads(ctx context.Context) error {
	began := time.Now()
	if err := r.pooled.Load(ctx); err != nil {
		return err
	}
	r.Compile = time.Since(began)
	return nil
}

func (r *run) describes(ctx context.Context) (err error) {
	if r.Info, err = r.pooled.Describe(ctx, r.Cases.Settings); err != nil {
		return err
	}
	began := time.Now()
	_, err = r.fresh.Ask(ctx, abi.Message{Op: abi.OpDescribe, Settings: r.Cases.Settings}, nil)
	r.Load = time.Since(began)
	return err
}

func (r *run) caseTests() (tests []test) {
	for _, c := range r.Cases.Cases {
		tests = append(tests, test{name: "case: " + c.Name, run: func(ctx context.Context) error {
			if err := c.Run(asker(ctx, r.pooled)); err != nil {
				return err
			}
			if err := c.Run(asker(ctx, r.fresh)); err != nil {
				return errors.Join(errors.New(`it passes on one instance, but not with a new one for each message: keep what a round needs in "state"`), err)
			}
			return nil
		}})
	}
	return tests
}

// asker puts the module's own error back in the reply, where a case expects it.
func asker(ctx context.Context, module *plugins.Module) cases.Asker {
	return func(message abi.Message, vendor cases.Vendor) (abi.Reply, error) {
		reply, err := module.Ask(ctx, message, func(_ context.Context, request abi.Request) (abi.Response, error) {
			return vendor(request)
		})
		if own, ok := errors.AsType[*abi.Error](err); ok {
			return abi.Reply{Error: own}, nil
		}
		return reply, err
	}
}
