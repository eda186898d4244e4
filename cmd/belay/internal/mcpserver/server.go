// Package mcpserver offers an agent a guarded fetch tool, and a check_url tool,
// over the Model Context Protocol. No tool approves a request or vouches for a
// link.
package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/temoto/robotstxt"

	"github.com/belay/belay/cmd/belay/internal/prompt"
	"github.com/belay/belay/host"
)

// A Guard is what the server needs of a host.
type Guard interface {
	prompt.Approver
	host.Checker
	Seen(ctx context.Context, s host.Sighting) (int, error)
}

// Options configure [New].
type Options struct {
	Version    string
	Agent, Run string
	UserAgent  string
	// IgnoreRobots fetches pages that robots.txt rules out.
	IgnoreRobots bool
	// MayApprove is set if the guard will record a person's answer.
	MayApprove bool
	// Provenance reports whether any policy may need the links on a page.
	Provenance func() bool
	// Proxy is as in [http.Transport].
	Proxy func(*http.Request) (*url.URL, error)
}

type server struct {
	Options
	guard  Guard
	pages  recent[page]
	robots recent[*robotstxt.RobotsData]
	// asked holds the request behind each question that awaits its answer.
	asked recent[string]
}

// The arguments of fetch are those of the reference server.
const fetchSchema = `{
	"type": "object",
	"required": ["url"],
	"properties": {
		"url": {"type": "string", "minLength": 1, "description": "The URL to fetch"},
		"max_length": {"type": "integer", "minimum": 1, "maximum": 999999, "default": 5000, "description": "The most characters to return"},
		"start_index": {"type": "integer", "minimum": 0, "default": 0, "description": "The character to start at, to read on where a result was cut"},
		"raw": {"type": "boolean", "default": false, "description": "Return HTML as it is, not as Markdown"}
	}
}`

type fetchArguments struct {
	URL        string `json:"url"`
	MaxLength  int    `json:"max_length"`
	StartIndex int    `json:"start_index"`
	Raw        bool   `json:"raw"`
}

type checkArguments struct {
	URL    string `json:"url" jsonschema:"The URL that you mean to open"`
	Method string `json:"method,omitempty" jsonschema:"The HTTP method. The default is GET"`
	Action string `json:"action,omitempty" jsonschema:"fetch (the default), browse, click, download, email_link or api_auth"`
}

// New returns a server whose tools ask g.
func New(g Guard, opts Options) *mcp.Server {
	s := &server{Options: opts, guard: g}
	m := mcp.NewServer(&mcp.Implementation{Name: "belay", Version: opts.Version}, nil)
	mcp.AddTool(m, &mcp.Tool{
		Name: "fetch",
		Description: "Fetches a URL from the internet and returns its content, with HTML as Markdown. " +
			"Belay checks the URL and each redirect first, and says why if it stops one.",
		InputSchema: json.RawMessage(fetchSchema),
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
	}, s.fetchTool)
	mcp.AddTool(m, &mcp.Tool{
		Name: "check_url",
		Description: "Asks whether you may open a URL now with some other tool. Go ahead only if the outcome is allow. " +
			"It counts as an attempt, so do not call it before fetch, which checks for itself.",
	}, s.checkTool)
	m.AddPrompt(&mcp.Prompt{
		Name:        "fetch",
		Description: "Fetch a URL as Markdown",
		Arguments:   []*mcp.PromptArgument{{Name: "url", Description: "The URL to fetch", Required: true}},
	}, s.fetchPrompt)
	return m
}

func (s *server) identify(ctx context.Context) context.Context {
	return host.WithRun(host.WithAgent(ctx, s.Agent), s.Run)
}

func (s *server) fetchTool(ctx context.Context, call *mcp.CallToolRequest, args fetchArguments) (*mcp.CallToolResult, any, error) {
	ctx = s.identify(ctx)
	if err := s.takeAnswer(ctx, call); err != nil {
		return nil, nil, err
	}
	p, err := s.read(ctx, args)
	if d, refused := refusal(err); refused {
		if question := s.question(ctx, call, d); question != nil {
			return question, nil, nil
		}
		err = errors.New(d.Message)
	}
	if err != nil {
		return nil, nil, err // the SDK makes it the tool's result
	}
	return textResult(p.excerpt(args.StartIndex, args.MaxLength)), nil, nil
}

// An outcome is a decision without its verdicts, which hold vendors' text.
type outcome struct {
	URL      string       `json:"url"`
	Outcome  host.Outcome `json:"outcome"`
	Code     host.Code    `json:"code"`
	Message  string       `json:"message"`
	Approval string       `json:"approval,omitempty"`
}

func (s *server) checkTool(ctx context.Context, call *mcp.CallToolRequest, args checkArguments) (*mcp.CallToolResult, any, error) {
	ctx = s.identify(ctx)
	if err := s.takeAnswer(ctx, call); err != nil {
		return nil, nil, err
	}
	d := s.guard.Check(ctx, host.Request{URL: args.URL, Method: args.Method, Action: host.Action(args.Action)})
	if question := s.question(ctx, call, d); question != nil {
		return question, nil, nil
	}
	return nil, outcome{d.URL, d.Outcome, d.Code, d.Message, d.Approval}, nil
}

// fetchPrompt is picked by the user, to whom robots.txt does not apply.
func (s *server) fetchPrompt(ctx context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	p, err := s.fetch(s.identify(ctx), req.Params.Arguments["url"], false, true)
	text := p.note + p.text
	if d, refused := refusal(err); refused {
		text = d.Message
	} else if err != nil {
		text = err.Error()
	}
	return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: text}}}}, nil
}

func textResult(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}
