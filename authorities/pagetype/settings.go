package main

import (
	"errors"
	"strings"

	"github.com/belay/belay/sdk"
	"github.com/belay/belay/sdk/abi"
)

type settings struct{ restrict, exempt []pattern }

// A pattern is [METHOD ][HOST][/PATH]. The host covers its subdomains and the
// path covers what is below it. A * stands for any one segment.
type pattern struct {
	text, pageType string
	method, host   string
	segments       []string
}

// Every message repeats the settings, so the last ones are kept parsed.
var last struct {
	raw    abi.JSON
	parsed settings
}

func currentSettings(raw abi.JSON) (settings, error) {
	if raw != last.raw {
		parsed, err := parseSettings(raw)
		if err != nil {
			return settings{}, err
		}
		last.raw, last.parsed = raw, parsed
	}
	return last.parsed, nil
}

func parseSettings(raw abi.JSON) (s settings, err error) {
	if err := sdk.OnlySettings(raw, "restrict", "exempt"); err != nil {
		return s, err
	}
	restrict := raw.Get("restrict")
	if restrict != "" && restrict[0] != '{' {
		return s, errors.New(`restrict must be a table of page types and their patterns, such as { checkout = ["shop.example/pay"] }`)
	}
	for pageType, list := range restrict.Members() {
		if pageType == "" || strings.Trim(pageType, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
			return s, errors.New("restrict: page type " + string(abi.Quote(pageType)) + " may have only a-z, 0-9 and _")
		}
		patterns, err := parsePatterns("restrict."+pageType, list, pageType)
		if err != nil {
			return s, err
		}
		s.restrict = append(s.restrict, patterns...)
	}
	s.exempt, err = parsePatterns("exempt", raw.Get("exempt"), "")
	return s, err
}

func parsePatterns(key string, list abi.JSON, pageType string) ([]pattern, error) {
	notList := errors.New(key + ` must be a list of patterns, such as ["shop.example/pay"]`)
	if list != "" && list[0] != '[' {
		return nil, notList
	}
	var patterns []pattern
	for element := range list.Elements() {
		text, ok := element.Text()
		if !ok {
			return nil, notList
		}
		p, err := parsePattern(text)
		if err != nil {
			return nil, errors.New(key + ": pattern " + string(element) + ": " + err.Error())
		}
		p.pageType = pageType
		patterns = append(patterns, p)
	}
	return patterns, nil
}

func parsePattern(text string) (pattern, error) {
	p := pattern{text: strings.TrimSpace(text)}
	rest := strings.ToLower(p.text)
	if method, place, ok := strings.Cut(rest, " "); ok {
		p.method, rest = strings.ToUpper(method), strings.TrimSpace(place)
		if method == "" || strings.Trim(method, "abcdefghijklmnopqrstuvwxyz") != "" {
			return p, errors.New("only a method, such as POST, can come before a space")
		}
	}
	host, path, _ := strings.Cut(rest, "/")
	p.host, p.segments = strings.TrimSuffix(host, "."), splitPath(nil, path)
	switch {
	case rest == "":
		return p, errors.New("it is empty")
	case strings.ContainsAny(rest, "?# "), strings.Contains(host, ":"):
		return p, errors.New("write host/path, with no scheme, port, query, fragment or space")
	case strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789.-_") != "", strings.HasPrefix(host, "."):
		return p, errors.New("write the host in ASCII and without *: it covers its subdomains")
	}
	for _, segment := range p.segments {
		if segment != "*" && strings.Contains(segment, "*") {
			return p, errors.New("* must stand for a whole segment")
		}
	}
	return p, nil
}

func (s settings) restricted(t *abi.Target) (found matches) {
	for _, p := range s.restrict {
		if p.matches(t) {
			found = found.add(match{p.pageType, "settings", p.text})
		}
	}
	return found
}

// exemption prefers a pattern that names the method, since that one exempts more.
func (s settings) exemption(t *abi.Target) (pattern, bool) {
	for _, p := range s.exempt {
		if p.method != "" && p.matches(t) {
			return p, true
		}
	}
	for _, p := range s.exempt {
		if p.matches(t) {
			return p, true
		}
	}
	return pattern{}, false
}

func (p pattern) matches(t *abi.Target) bool {
	if p.method != "" && p.method != t.Method {
		return false
	}
	if p.host != "" && t.Host != p.host && !strings.HasSuffix(t.Host, "."+p.host) {
		return false
	}
	segments := splitPath(nil, t.Path)
	if len(segments) < len(p.segments) {
		return false
	}
	for i, want := range p.segments {
		if want != "*" && want != segments[i] {
			return false
		}
	}
	return true
}
