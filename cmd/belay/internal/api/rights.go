package api

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/belay/belay/cmd/belay/internal/tokens"
	"github.com/belay/belay/host"
	"github.com/belay/belay/internal/serving"
)

// admit refuses a request that claims more than its token may. There are three
// ways to a laxer decision: another agent's name, a redirect that never
// happened, and another's run.
func (s *Server) admit(c *call, req *host.Request) (err error) {
	if req.Agent, err = s.actAs(c.token, req.Agent); err != nil || trusted(c.token) {
		return err
	}
	// Without provenance, a redirect only adds a rule and a run grants nothing.
	if profile, err := serving.Of(s.Host).Profile(req.Agent); err != nil || !profile.Provenance {
		return err
	}
	if req.Redirect != nil && c.token.Role < tokens.Harness {
		return forbidden("where provenance is on, only the harness's token may report a redirect")
	}
	if foreign, err := s.isForeign(c, req.Run); foreign {
		return errForeignRun()
	} else if err != nil {
		// The check goes on in a run that has seen nothing: the allow list needs no
		// store, and all else ends as it does when the store fails.
		req.Run = rand.Text()
	}
	return nil
}

// trusted reports whether t may act for any agent, in any run.
func trusted(t tokens.Token) bool { return t.Role >= tokens.Harness && t.Agent() == "" }

// actAs returns the agent that t acts for when it gives the name claimed.
func (s *Server) actAs(t tokens.Token, claimed string) (string, error) {
	switch bound := t.Agent(); {
	case bound != "" && !tokens.SameName(cmp.Or(claimed, bound), bound):
		return "", forbidden("this token is for the agent %q alone", bound)
	case bound != "":
		return bound, nil
	case !trusted(t) && s.isReserved(claimed):
		return "", forbidden("the agent %q has a policy or a token of its own, so its name takes a token that is bound to it", claimed)
	default:
		return claimed, nil
	}
}

// isReserved tells a name that means something from a mere label for the log.
func (s *Server) isReserved(agent string) bool {
	if agent == "" {
		return false
	}
	if profile, err := serving.Of(s.Host).Profile(agent); err != nil || profile.Own {
		return true
	}
	_, bound := s.Tokens.FindFunc(func(t tokens.Token) bool { return tokens.SameName(t.Agent(), agent) })
	return bound
}

// ownerFor returns whom a run that is fed for agent belongs to. All agents with
// mere labels share one token, and so are one owner.
func (s *Server) ownerFor(agent string) string {
	if !s.isReserved(agent) {
		return ""
	}
	return strings.ToLower(agent)
}

// isForeign reports whether run was fed for others than the caller.
func (s *Server) isForeign(c *call, run string) (bool, error) {
	if run == "" || trusted(c.token) {
		return false, nil
	}
	owners, err := serving.Of(s.Host).Owners(c.Context(), run)
	return len(owners) > 0 && !slices.Contains(owners, strings.ToLower(c.token.Agent())), err
}

func errForeignRun() error {
	return forbidden("this run's provenance was recorded for another agent")
}
