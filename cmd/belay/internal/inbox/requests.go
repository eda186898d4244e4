package inbox

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/belay/belay/host"
	"github.com/belay/belay/sdk/abi"
)

// Beyond these, requests are only counted. The limit on a group keeps one agent
// in a loop from crowding out the rest.
const (
	maxGroups   = 40
	maxPerGroup = 25
)

// A group is the requests that one site or one outage caused.
type group struct {
	// Name is the site, or the authorities that could not answer.
	Name   string
	Outage bool
	Cards  []card
	Hidden int
}

type listing struct {
	Groups []*group
	Hidden int
}

// pending keeps the oldest first, so that a new group never moves an old one.
func (in *inbox) pending(_ *http.Request, p *page) (any, error) {
	var l listing
	for _, a := range p.Pending {
		c := card{Approval: a, Back: p.Path}
		switch g := l.groupOf(c); {
		case g == nil:
			l.Hidden++
		case len(g.Cards) == maxPerGroup:
			g.Hidden++
		default:
			g.Cards = append(g.Cards, c)
		}
	}
	return l, p.listErr
}

// groupOf returns nil if c needs a new group, and there is no room for one.
func (l *listing) groupOf(c card) *group {
	want := &group{Name: c.Site}
	if down := c.outage(); down != "" {
		want = &group{Name: down, Outage: true}
	}
	for _, g := range l.Groups {
		if g.Name == want.Name && g.Outage == want.Outage {
			return g
		}
	}
	if len(l.Groups) == maxGroups {
		return nil
	}
	l.Groups = append(l.Groups, want)
	return want
}

func (in *inbox) request(r *http.Request, p *page) (any, error) {
	a, err := in.host.Approval(r.Context(), r.PathValue("id"))
	// The card itself says what became of it.
	p.Notices = slices.DeleteFunc(p.Notices, func(n notice) bool { return !n.Late })
	return card{Approval: a, Back: p.Path}, err
}

// A card shows one request.
type card struct {
	host.Approval
	// Back is the page to return to after an answer.
	Back string
}

// outage names the authorities that could not answer, if there is no other
// finding. A flag from before the outage is one, and must be looked at by itself.
func (c card) outage() string {
	var down []string
	for _, v := range c.Verdicts {
		if v.Verdict == host.Unavailable {
			down = append(down, v.Authority)
		}
	}
	if c.Code != host.CodeUnavailable || len(down) != len(c.Findings) {
		return ""
	}
	return strings.Join(down, " and ")
}

// Chip sums up why a person is asked.
func (c card) Chip() chip {
	switch c.Code {
	case host.CodeUnsafe:
		return chip{"unsafe", bad}
	case host.CodePrivateAddress:
		return chip{"private network", bad}
	case host.CodeRestricted:
		return chip{"page for people", warn}
	case host.CodeThreshold:
		return chip{"over a threshold", warn}
	case host.CodeAction:
		return chip{"your call", warn}
	case host.CodeUnavailable:
		if c.outage() == "" {
			return chip{"unchecked, with other findings", bad}
		}
		return chip{"unchecked", calm}
	default:
		return chip{string(c.Code), warn}
	}
}

// HostParts splits the host before its site, which is the part that says whose it is.
func (c card) HostParts() [2]string {
	i := max(0, strings.LastIndex(c.Host, c.Site))
	return [2]string{c.Host[:i], c.Host[i:]}
}

// A bar draws one signal: its length is the weight, and its colour the score.
type bar struct {
	abi.Signal
	// Percent is of the heaviest signal's weight or, if none has any, the score.
	Percent int
	Tone    tone
}

// Evidence returns the signal's detail, or else its value without JSON's quotes.
func (b bar) Evidence() string {
	plain := strings.NewReplacer(`{"`, "{", `,"`, ", ", `":`, ": ", `"`, "").Replace(string(b.Value))
	return cmp.Or(b.Detail, b.Value.TextOr(plain))
}

// barsOf puts the heaviest first.
func barsOf(v host.Verdict) []bar {
	heaviest, signed := 0.0, false
	for _, s := range v.Signals {
		heaviest, signed = max(heaviest, math.Abs(s.Weight)), signed || s.Weight < 0
	}
	bars := make([]bar, len(v.Signals))
	for i, s := range v.Signals {
		share := s.Score
		if heaviest > 0 {
			share = math.Abs(s.Weight) / heaviest
		}
		// Where weights pull both ways, as in a linear model, they are themselves the evidence.
		if signed && s.Score == 0 {
			s.Score = share
		}
		bars[i] = bar{Signal: s, Percent: int(math.Ceil(100 * share)), Tone: toneOfSignal(s)}
	}
	slices.SortStableFunc(bars, func(a, b bar) int { return b.Percent - a.Percent })
	return bars
}

func toneOfSignal(s abi.Signal) tone {
	switch {
	case s.Weight < 0:
		return good
	case s.Score >= 0.5:
		return bad
	case s.Score > 0:
		return warn
	default:
		return calm
	}
}
