package state

import (
	"context"
	"slices"
	"time"

	"github.com/belay/belay/host/internal/record"
	"github.com/belay/belay/host/internal/rules"
)

type storedFlag struct {
	rules.StandingFlag
	// URL stands for what the authority was sent. Format 1 did not record it.
	URL string `json:"url,omitempty"`
}

func (f storedFlag) replaces(g storedFlag) bool { return f.Replaces(&g.StandingFlag) }

type storedFlags []storedFlag

func (l storedFlags) at(now time.Time) storedFlags {
	return slices.DeleteFunc(l, func(f storedFlag) bool { return now.Sub(f.Raised) >= flagLife })
}

func (rs *Records) urlSent(i int) string { return record.Hash(rs.questions[i].Target.URL) }

func (rs *Records) addFlagKeys(keys []string) []string {
	for _, page := range rs.pages {
		keys = append(keys, flagsKey(page))
	}
	return keys
}

func (rs *Records) readFlags(_ context.Context, values [][]byte) error {
	rs.facts.Flags = nil
	for _, value := range values {
		if value == nil {
			continue
		}
		flags, err := record.Decode[storedFlags](value)
		if err != nil {
			return err
		}
		for _, f := range flags.at(rs.now()) {
			if i := slices.IndexFunc(rs.policy.Authorities, func(a rules.Authority) bool { return a.Name == f.Authority }); i >= 0 {
				f.SameURL = f.URL == rs.urlSent(i) || f.URL == ""
			}
			rs.facts.Flags = append(rs.facts.Flags, f.StandingFlag)
		}
	}
	return nil
}

// raiseFlags files them under the page that was asked for and the one that was
// sent: what a vendor says of an origin stands for all of its pages.
func (rs *Records) raiseFlags(ctx context.Context, e rules.RaiseFlags) error {
	var raised storedFlags
	for _, f := range e.Findings {
		flag := rules.StandingFlag{Finding: f, ID: e.ID, Method: rs.request.Method, Action: rs.request.Action, Raised: rs.now()}
		raised = append(raised, storedFlag{flag, rs.urlSent(e.Authority)})
	}
	for _, page := range appendNew([]string{rs.facts.Subject.Page}, rs.pageSent(e.Authority)) {
		err := rs.updateFlags(ctx, page, func(flags *storedFlags) bool {
			*flags = slices.DeleteFunc(*flags, func(f storedFlag) bool { return slices.ContainsFunc(raised, f.replaces) })
			*flags = append(*flags, raised...)
			return true
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// liftFlag leaves a flag that has been raised again, since that has a new id.
func (rs *Records) liftFlag(ctx context.Context, e rules.LiftFlag) error {
	config := rs.policy.Authorities[e.Authority].Config
	for _, page := range rs.pages {
		err := rs.updateFlags(ctx, page, func(flags *storedFlags) bool {
			i := slices.IndexFunc(*flags, func(f storedFlag) bool { return f.ID == e.Flag.ID && f.Replaces(&e.Flag) })
			if i >= 0 && e.Remove {
				*flags = slices.Delete(*flags, i, i+1)
			} else if i >= 0 {
				(*flags)[i].Cleared = appendNew((*flags)[i].Cleared, config)
			}
			return i >= 0
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// updateFlags writes a page's flags if change reports that it changed them.
func (s *Store) updateFlags(ctx context.Context, page string, change func(*storedFlags) bool) error {
	now := s.now()
	_, err := record.Update(ctx, s.store, flagsKey(page), func(flags *storedFlags) (record.Keep, error) {
		*flags = flags.at(now)
		switch {
		case !change(flags):
			return record.Keep{}, record.Unchanged
		case len(*flags) == 0:
			return record.Keep{}, nil
		default:
			return record.Keep{TTL: flagLife}, nil
		}
	})
	return err
}
