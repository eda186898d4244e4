package main

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/belay/belay/cmd/belay/internal/mcpserver"
	"github.com/belay/belay/host"
)

func (a *app) mcpCommand() *cobra.Command {
	var opts mcpserver.Options
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve a guarded fetch tool to an MCP client",
		Long:  "Serve the tools fetch and check_url on standard input and output. An MCP client runs this command.",
		Args:  needs(0, 0),
	}
	cmd.Flags().StringVar(&opts.Agent, "agent", "mcp", "the agent's `name`, which picks its policy")
	cmd.Flags().StringVar(&opts.Run, "run", "", "the `id` of the conversation or task (default: a new one)")
	cmd.Flags().BoolVar(&opts.IgnoreRobots, "ignore-robots-txt", false, "fetch pages that robots.txt rules out")
	cmd.Flags().StringVar(&opts.UserAgent, "user-agent", "Belay/1 (an AI agent; ModelContextProtocol)", "the User-Agent `header`")
	proxy := cmd.Flags().String("proxy-url", "", "fetch through the proxy at this `URL`")

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if opts.Run == "" {
			opts.Run = "mcp-" + strings.ToLower(rand.Text()[:8])
		}
		if err := (host.Request{Agent: opts.Agent, Run: opts.Run}).Validate(); err != nil {
			return err
		}
		if opts.Proxy, err = proxyAt(*proxy); err != nil {
			return err
		}
		g, err := a.guard(cmd.Context())
		if err != nil {
			return err
		}
		opts.Version, opts.MayApprove, opts.Provenance = version(), a.mayApprove(), a.mayUseProvenance
		err = mcpserver.New(g, opts).Run(cmd.Context(), &mcp.StdioTransport{})
		if errors.Is(err, context.Canceled) {
			return nil
		}
		return err
	}
	return cmd
}

func proxyAt(address string) (func(*http.Request) (*url.URL, error), error) {
	if address == "" {
		return nil, nil
	}
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return nil, errors.New("--proxy-url must be a whole URL, like http://proxy.example:3128")
	}
	return http.ProxyURL(u), nil
}
