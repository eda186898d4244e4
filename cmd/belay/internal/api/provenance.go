package api

import (
	"fmt"

	"github.com/belay/belay/host"
	"github.com/belay/belay/internal/serving"
)

// maxSighting leaves room for the escapes that JSON adds to a text.
const maxSighting = 4 * host.MaxSighting

func (s *Server) seen(c *call) (any, error) {
	var sighting host.Sighting
	if err := c.decode(&sighting, maxSighting); err != nil {
		return nil, err
	}
	if err := sighting.Validate(); err != nil {
		return nil, badRequest("%v", err)
	}
	var err error
	if sighting.Agent, err = s.feed(c, sighting.Agent, sighting.Run); err != nil {
		return nil, err
	}
	links, err := s.Host.Seen(c.Context(), sighting)
	return Seen{Links: links}, err
}

func (s *Server) inherit(c *call) (any, error) {
	var body Inheritance
	if err := c.decode(&body, maxBody); err != nil {
		return nil, err
	}
	if err := s.reach(c, body.Agent, body.Parent); err != nil {
		return nil, fmt.Errorf("the parent: %w", err)
	}
	if _, err := s.feed(c, body.Agent, body.Run); err != nil {
		return nil, err
	}
	return struct{}{}, s.Host.Inherit(c.Context(), body.Run, body.Parent)
}

// feed notes whom a run's provenance is for, before there is any to borrow. It
// returns the agent that the caller acts for.
func (s *Server) feed(c *call, claimed, run string) (agent string, err error) {
	if agent, err = s.actAs(c.token, claimed); err != nil {
		return "", err
	}
	if err := s.reach(c, agent, run); err != nil {
		return "", err
	}
	return agent, serving.Of(s.Host).AddOwner(c.Context(), run, s.ownerFor(agent))
}

// reach refuses a run that is malformed, or is another's.
func (s *Server) reach(c *call, agent, run string) error {
	if run == "" {
		return badRequest("provenance is kept by run, and no run id was given")
	}
	if err := (host.Request{Agent: agent, Run: run}).Validate(); err != nil {
		return badRequest("%v", err)
	}
	foreign, err := s.isForeign(c, run)
	if foreign {
		return errForeignRun()
	}
	return err
}
