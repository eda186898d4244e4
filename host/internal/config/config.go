// Package config reads belay.toml. Every mistake in it is an error that gives
// the file, the line and the way out.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/belay/belay/host/internal/blocklist"
	"github.com/belay/belay/host/internal/notify"
	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/internal/duration"
)

const defaultLogRetention = 30 * duration.Day

// Config is a checked configuration, with its defaults filled in.
type Config struct {
	// Empty is set if the file holds nothing, not even a comment.
	Empty bool

	Store        string
	LogRetention time.Duration
	Authorities  []Authority
	Lists        []blocklist.Spec
	Channels     []notify.Channel
	InboxURL     string

	everyone *policy
	agents   map[string]*policy
	source   source
}

// file is belay.toml as it is written.
type file struct {
	policyTable
	Store        string                    `toml:"store"`
	LogRetention string                    `toml:"log_retention"`
	PublicRanges []string                  `toml:"public_ranges"`
	Agents       map[string]policyTable    `toml:"agents"`
	Authorities  map[string]authorityTable `toml:"authorities"`
	Lists        map[string]listTable      `toml:"lists"`
	Notify       map[string]notifyTable    `toml:"notify"`
	InboxURL     string                    `toml:"inbox_url"`
}

// Parse reads text as the file at path, against whose folder it resolves
// relative paths. It reports all the mistakes that it finds.
func Parse(path string, text []byte) (*Config, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r := &reader{source: source{path: path, text: text}}
	var f file
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&f); err != nil {
		return nil, r.explain(err)
	}

	r.requireOneSpelling()
	c := &Config{
		Empty:        len(bytes.TrimSpace(text)) == 0,
		Store:        r.store(f.Store),
		LogRetention: r.duration(key{"log_retention"}, f.LogRetention, defaultLogRetention),
		Authorities:  r.authorities(f.Authorities),
		Lists:        r.lists(f.Lists),
		Channels:     r.channels(f.Notify),
		InboxURL:     r.inboxURL(f.InboxURL),
		source:       r.source,
	}
	c.everyone = r.policy(nil, f.policyTable, &policy{Policy: rules.Policy{
		Provenance:    rules.ProvenanceOff,
		PublicRanges:  each(r, key{"public_ranges"}, f.PublicRanges, parseRange),
		HasBlockLists: len(c.Lists) > 0,
	}})
	c.agents = r.agents(f.Agents, c.everyone)
	if len(c.Authorities) == 0 {
		r.requireAllowOnly(c)
	}
	if err := errors.Join(r.mistakes...); err != nil {
		return nil, err
	}
	return c, nil
}

// Policy returns the policy of an agent, whatever the case of its name.
func (c *Config) Policy(agent string) *rules.Policy {
	if p, ok := c.agents[strings.ToLower(agent)]; ok {
		return &p.Policy
	}
	return &c.everyone.Policy
}

// HasAgent reports whether the agent has a table of its own.
func (c *Config) HasAgent(agent string) bool {
	_, ok := c.agents[strings.ToLower(agent)]
	return ok
}

// Mistake places err at a key of the file, for mistakes that only show once
// the modules are loaded.
func (c *Config) Mistake(err error, at ...string) error {
	return c.source.mistake(at, err)
}

func (r *reader) store(value string) string {
	value = strings.TrimSpace(value)
	if strings.Contains(value, "://") {
		return value
	}
	return r.choice(key{"store"}, value, "sqlite", "sqlite", "memory", "redis://host:6379/0")
}

func parseRange(text string) (netip.Prefix, error) {
	prefix, err := netip.ParsePrefix(strings.TrimSpace(text))
	if err != nil {
		return prefix, fmt.Errorf("%q is not an address range; write it like 198.18.0.0/15", text)
	}
	return prefix.Masked(), nil
}

// requireAllowOnly holds a configuration without authorities to its allow list:
// nobody is left to judge any other URL.
func (r *reader) requireAllowOnly(c *Config) {
	err := errors.New(`every authority is switched off; switch one on, or set unlisted = "block"`)
	if !c.everyone.BlockUnlisted {
		r.fail(key{"authorities"}, err)
		return
	}
	for _, p := range sorted(c.agents) {
		if !p.BlockUnlisted {
			r.fail(p.at.to("unlisted"), err)
		}
	}
}
