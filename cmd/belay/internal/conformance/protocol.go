package conformance

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/belay/belay/plugins"
	"github.com/belay/belay/sdk/abi"
	"github.com/belay/belay/sdk/cases"
)

func (r *run) protocolTests() []test {
	tests := []test{
		{"rejects an unknown setting", r.rejectsUnknownSetting,
			"Answer describe with an error for a setting that you do not know, so that a misspelling stops the host from starting."},
		{"declines what it does not speak", r.declines,
			`Answer an unknown "op", or an "abi" other than 1, with {"abi":1,"error":{"message":…}}.`},
		{"takes odd URLs", r.takes(oddTargets()),
			"Read the message as JSON, escape whatever you copy into a reply or a request path, and expect empty fields."},
		{"takes long URLs", r.takes(longTargets()),
			`A URL can have 16 KiB. Read standard input to the end of the line, and answer one that is too long for you with "url_only": true.`},
		{"ignores unknown fields", r.ignoresUnknownFields,
			"Skip fields that you do not know, at any depth and in any order: the protocol grows by adding them."},
		{"answers repeat calls alike", r.repeats,
			"An instance serves many checks. Reset buffers for each message, and let no answer depend on an earlier one."},
	}
	if r.Info.Remote != nil {
		tests = append(tests,
			test{"explains a failed exchange", r.explainsFailures,
				`Look at each response's status. Unless it is 2xx or in "expect", answer with an error: the host accepts nothing else.`},
			test{"survives odd and large responses", r.survivesResponses,
				"A vendor, or a proxy before it, can send anything up to 1 MiB. Answer what you cannot read with an error."})
	}
	if slices.Contains(r.Info.Ops, abi.OpPlan) {
		tests = append(tests, test{"answers plan", r.plans, `Answer {"op":"plan"} with a plan, or take "plan" out of "ops".`})
	}
	return tests
}

func (r *run) message(op abi.Op, target abi.Target) abi.Message {
	return abi.Message{ABI: abi.Version, Op: op, Settings: r.Cases.Settings, ID: "test", Time: cases.DefaultTime, Target: target}
}

// ask holds a conversation in which every request gets response. It returns an
// error only for a fault, and the module's own error in the reply.
func (r *run) ask(ctx context.Context, message abi.Message, response abi.Response) (reply abi.Reply, asked bool, err error) {
	reply, err = asker(ctx, r.pooled)(message, func(abi.Request) (abi.Response, error) {
		asked = true
		return response, nil
	})
	return reply, asked, err
}

// call sends one raw line.
func (r *run) call(ctx context.Context, line []byte) (abi.Reply, error) {
	output, err := r.pooled.Call(ctx, line)
	if err != nil {
		return abi.Reply{}, err
	}
	reply, err := abi.ParseReply(output)
	if err != nil {
		return reply, fmt.Errorf("the module's reply is not valid: %w", err)
	}
	return reply, nil
}

func (r *run) rejectsUnknownSetting(ctx context.Context) error {
	settings := maps.Collect(r.Cases.Settings.Members())
	settings["no_such_setting"] = abi.Bool(true)
	reply, _, err := r.ask(ctx, abi.Message{Op: abi.OpDescribe, Settings: abi.Object(settings)}, abi.Response{})
	if err == nil && reply.Error == nil {
		return doubt("it accepted no_such_setting")
	}
	return err
}

// declines only ever warns, since today's host sends neither message.
func (r *run) declines(ctx context.Context) error {
	later := r.message(abi.OpCheck, plainTarget())
	later.ABI = 99
	for _, message := range []abi.Message{r.message("no_such_op", plainTarget()), later} {
		if reply, err := r.call(ctx, message.AppendJSON(nil)); err != nil || reply.Error == nil {
			return doubt(fmt.Sprintf("it gave no error for op %q of protocol %d", message.Op, message.ABI))
		}
	}
	return nil
}

func (r *run) takes(targets []abi.Target) func(context.Context) error {
	return func(ctx context.Context) (worst error) {
		for _, target := range targets {
			if r.Info.Remote != nil && target.Userinfo+target.Fragment != "" {
				continue // a remote authority is never sent these
			}
			reply, asked, err := r.ask(ctx, r.message(abi.OpCheck, target), abi.Response{Status: 503})
			switch {
			case errors.As(err, new(*plugins.ExchangeError)): // another test's business
			case err != nil:
				return fmt.Errorf("%.60s: %w", target.URL, err)
			case reply.Error != nil && !reply.Error.URLOnly && !asked:
				worst = doubt(fmt.Sprintf("%.60s: it gave an error without url_only, which counts against its health: %s", target.URL, reply.Error))
			}
		}
		return worst
	}
}

func (r *run) ignoresUnknownFields(ctx context.Context) error {
	message := r.message(abi.OpCheck, plainTarget())
	line := abi.JSON(message.AppendJSON(nil))
	want, err := r.call(ctx, []byte(line))
	if err != nil {
		return err
	}
	const later = `{"list":[1.5e3,null,true,"}\"]"],"more":{}}`
	fields, target := maps.Collect(line.Members()), maps.Collect(line.Get("target").Members())
	target["later"] = later
	fields["later"], fields["target"] = later, abi.Object(target)
	got, err := r.call(ctx, []byte(abi.Object(fields)))
	if err == nil && gist(got) != gist(want) {
		return fmt.Errorf("it answered %.200s, and with more fields %.200s", gist(want), gist(got))
	}
	return err
}

// repeats alternates a short message with a long one, which is what shows up a
// stale buffer. It also times the short one.
func (r *run) repeats(ctx context.Context) error {
	defer func() { r.quiet = false }()
	short, long := r.message(abi.OpCheck, plainTarget()), r.message(abi.OpCheck, targetOf("https://www.example.org/"+strings.Repeat("long/", 100)))
	lines := [][]byte{short.AppendJSON(nil), long.AppendJSON(nil)}
	var first []string
	var times []time.Duration
	for i, began := 0, time.Now(); i < 10 || i < 1000 && time.Since(began) < time.Second/2; i++ {
		r.quiet = i >= 4
		sent := time.Now()
		reply, err := r.call(ctx, lines[i%2])
		if i%2 == 0 {
			times = append(times, time.Since(sent))
		}
		if err != nil {
			return fmt.Errorf("call %d: %w", i+1, err)
		}
		if i < 2 {
			first = append(first, gist(reply))
		} else if gist(reply) != first[i%2] {
			return fmt.Errorf("it answered %.200s, and on call %d %.200s", first[i%2], i+1, gist(reply))
		}
	}
	slices.Sort(times)
	r.Call = times[len(times)/2]
	return nil
}

// gist is a reply without the parts that may fairly hold a nonce.
func gist(reply abi.Reply) string {
	if len(reply.Requests) > 0 {
		return fmt.Sprintf("with %d request(s)", len(reply.Requests))
	}
	return string(reply.AppendJSON(nil))
}

func (r *run) explainsFailures(ctx context.Context) error {
	for _, status := range []int{401, 429, 503} {
		_, _, err := r.ask(ctx, r.message(abi.OpCheck, plainTarget()), abi.Response{Status: status, Body: "<h1>Sorry</h1>"})
		if errors.As(err, new(*plugins.ExchangeError)) {
			return fmt.Errorf("it gave no error after HTTP %d", status)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (r *run) survivesResponses(ctx context.Context) (worst error) {
	limit := r.pooled.Limits().ResponseBytes
	for _, odd := range []struct {
		name     string
		response abi.Response
	}{
		{"an empty body", abi.Response{}},
		{"a web page", abi.Response{Body: "<h1>Sign in to the Wi-Fi</h1>"}},
		{"half of some JSON", abi.Response{Body: `{"data":{"a":[1,`}},
		{"a JSON array", abi.Response{Body: `[null]`}},
		{"binary", abi.Response{Binary: []byte{0xff, 0, 0xfe}}},
		{"the largest body", abi.Response{Body: strings.Repeat("x", limit)}},
	} {
		odd.response.Status = 200
		reply, asked, err := r.ask(ctx, r.message(abi.OpCheck, plainTarget()), odd.response)
		if err != nil {
			return fmt.Errorf("%s: %w", odd.name, err)
		}
		if worst == nil && asked && reply.Result != nil && reply.Result.Verdict == abi.Safe {
			worst = doubt("it took " + odd.name + " for a safe verdict")
		}
	}
	return worst
}

func (r *run) plans(ctx context.Context) error {
	reply, asked, err := r.ask(ctx, r.message(abi.OpPlan, targetOf("https://example.com/")), abi.Response{Status: 503})
	if reply.Error != nil && !asked {
		return reply.Error
	}
	return err
}
