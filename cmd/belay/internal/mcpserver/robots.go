package mcpserver

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/temoto/robotstxt"

	"github.com/belay/belay/host"
)

// maxRobots is the least that RFC 9309 asks a crawler to read.
const maxRobots = 500 << 10

// robotsChecker asks robots.txt about each hop, once Belay has allowed it. So a site
// that is stopped hears nothing at all.
type robotsChecker struct {
	host.Checker
	server *server
}

func (p robotsChecker) Check(ctx context.Context, req host.Request) host.Decision {
	d := p.Checker.Check(ctx, req)
	if d.Outcome == host.Allow && !p.server.robotsAllow(ctx, req.URL) {
		return host.Decision{Outcome: host.Block, Message: "The site's robots.txt does not let agents fetch this page. " +
			"Use another source, or tell the user, who can open it with the fetch prompt."}
	}
	return d
}

// robotsAllow says yes if there is no answer: the page's own request then gives
// the better error.
func (s *server) robotsAllow(ctx context.Context, address string) bool {
	page, err := url.Parse(address)
	if err != nil {
		return true
	}
	file := page.Scheme + "://" + page.Host + "/robots.txt"
	rules, ok := s.robots.get(file)
	if !ok {
		if rules, err = s.readRobots(ctx, file); err != nil {
			return true
		}
		s.robots.put(file, rules)
	}
	product, _, _ := strings.Cut(s.UserAgent, "/")
	return rules.TestAgent(page.RequestURI(), product)
}

func (s *server) readRobots(ctx context.Context, file string) (*robotstxt.RobotsData, error) {
	resp, err := s.get(ctx, redirectsOnly{s.guard, s.guard.CheckResource}, file)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	switch status := resp.StatusCode; {
	case status == http.StatusUnauthorized, status == http.StatusForbidden: // as the reference server reads them
		return robotstxt.FromString("User-agent: *\nDisallow: /")
	case status != http.StatusOK:
		return robotstxt.FromString("")
	}
	text, err := io.ReadAll(io.LimitReader(resp.Body, maxRobots))
	if err != nil {
		return nil, err
	}
	return robotstxt.FromBytes(text)
}
