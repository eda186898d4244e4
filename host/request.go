package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"time"

	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/host/internal/weburl"
)

const (
	maxMethod = 20
	maxName   = 256
)

// A Request is something that an agent wants to do with a URL.
type Request struct {
	// URL is read as a browser reads it. Without a scheme it means https.
	URL string `json:"url"`
	// Method is the HTTP method. Empty means GET.
	Method string `json:"method,omitempty"`
	// Action is what the URL is for. Empty means [Fetch].
	Action Action `json:"action,omitempty"`

	// Agent picks an [agents.NAME] policy. Run is the conversation or task, for
	// provenance, budgets and the log. If empty, they come from the context.
	Agent string `json:"agent,omitempty"`
	Run   string `json:"run,omitempty"`

	// Redirect is set if a redirect led to URL. The request then needs no
	// provenance of its own, so only a harness may set it, never a model.
	Redirect *Redirect `json:"redirect,omitempty"`

	// Attempt names one try of an agent, such as a tool call. For five minutes,
	// checks of the same request with the same agent, run and Attempt are one
	// strike, spend one grant and count as one page. Only a harness may set it.
	Attempt string `json:"attempt,omitempty"`

	// DryRun gives the decision with no strike, flag, request or log entry, and
	// spends no grant. It never waits. Vendors are still asked.
	DryRun bool `json:"dry_run,omitempty"`

	// Wait is how long to wait for a person before settling for [Ask].
	Wait time.Duration `json:"-"`
}

// A Redirect describes the page that sent a request on.
type Redirect struct {
	From string `json:"from"`
	// Address is where From was served, if that is known.
	Address netip.Addr `json:"address,omitzero"`
}

// An Action is what an agent means to do with a URL. A verdict or a grant for
// one action does not serve another.
type Action string

// The actions.
const (
	Fetch     Action = "fetch"
	Browse    Action = "browse"
	Click     Action = "click"
	Download  Action = "download"
	EmailLink Action = "email_link" // follow a link from an e-mail
	APIAuth   Action = "api_auth"   // send credentials
)

// Validate reports a method, action, agent, run or attempt for which [Host.Check]
// would block with [CodeInvalidRequest]. It does not look at the URL.
func (r Request) Validate() error { return r.complete(context.Background()).validate() }

func (r Request) validate() error {
	switch r.Action {
	case Fetch, Browse, Click, Download, EmailLink, APIAuth:
	default:
		return errors.New("the action must be fetch, browse, click, download, email_link or api_auth")
	}
	if len(r.Method) > maxMethod || strings.Trim(r.Method, "ABCDEFGHIJKLMNOPQRSTUVWXYZ-") != "" {
		return errors.New("the method must be an HTTP method, such as GET or POST")
	}
	if len(r.Agent) > maxName || len(r.Run) > maxName || len(r.Attempt) > maxName {
		return fmt.Errorf("the agent, the run and the attempt must each be at most %d bytes", maxName)
	}
	return nil
}

// complete fills in the defaults.
func (r Request) complete(ctx context.Context) Request {
	agent, run := FromContext(ctx)
	r.Agent, r.Run = cmp.Or(r.Agent, agent), cmp.Or(r.Run, run)
	r.Method = cmp.Or(strings.ToUpper(r.Method), "GET")
	r.Action = cmp.Or(Action(strings.ToLower(string(r.Action))), Fetch)
	return r
}

// parse returns a complete request as the rules take it.
func (r Request) parse() rules.Request {
	parsed := rules.Request{
		Error: r.validate(), Method: r.Method, Action: string(r.Action), Agent: r.Agent, Run: r.Run,
		Attempt: r.Attempt, Redirect: (*rules.Redirect)(r.Redirect), DryRun: r.DryRun,
	}
	parsed.URL, parsed.URLError = weburl.Parse(r.URL)
	return parsed
}

type (
	agentKey struct{}
	runKey   struct{}
)

// WithAgent returns a context whose requests are made by the named agent.
func WithAgent(ctx context.Context, agent string) context.Context {
	return context.WithValue(ctx, agentKey{}, agent)
}

// WithRun returns a context whose requests belong to the given run.
func WithRun(ctx context.Context, run string) context.Context {
	return context.WithValue(ctx, runKey{}, run)
}

// FromContext returns what [WithAgent] and [WithRun] put in ctx.
func FromContext(ctx context.Context) (agent, run string) {
	agent, _ = ctx.Value(agentKey{}).(string)
	run, _ = ctx.Value(runKey{}).(string)
	return agent, run
}
