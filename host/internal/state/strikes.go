package state

import (
	"context"
	"slices"
	"time"

	"github.com/belay/belay/host/internal/record"
	"github.com/belay/belay/host/internal/rules"
)

// recheckEvery spares the vendors while many agents wait for one person.
const recheckEvery = time.Minute

type storedStrikes struct {
	rules.Strikes
	Rechecked time.Time `json:"rechecked,omitzero"`
}

func (s storedStrikes) at(now time.Time) storedStrikes {
	if now.Sub(s.Flagged) >= flagLife {
		return storedStrikes{}
	}
	s.Recent = slices.DeleteFunc(s.Recent, func(c rules.Counted) bool { return !recent(c.At, now) })
	s.RecheckDue = now.Sub(s.Rechecked).Abs() >= recheckEvery
	return s
}

func (rs *Records) addStrikeKeys(keys []string) []string { return append(keys, rs.strikesKeys...) }

// readStrikes goes on counting under the URL's key while only that has strikes.
func (rs *Records) readStrikes(_ context.Context, values [][]byte) error {
	rs.facts.Strikes = rules.Strikes{}
	for i, value := range values {
		if value == nil {
			continue
		}
		s, err := record.Decode[storedStrikes](value)
		if err != nil {
			return err
		}
		if s = s.at(rs.now()); s.Count > 0 {
			rs.facts.Strikes = s.Strikes
			rs.strikesKeys[0], rs.strikesKeys[i] = rs.strikesKeys[i], rs.strikesKeys[0]
			break
		}
	}
	return nil
}

func (rs *Records) strike(ctx context.Context, e rules.Strike) (number int, err error) {
	err = rs.updateStrikes(ctx, func(s *storedStrikes, now time.Time) error {
		var counted bool
		number, counted = s.Number(e.IDs)
		if first := number == 1; first != e.First {
			return ErrRace
		}
		if !counted {
			s.Count = number
		}
		for _, id := range e.IDs {
			if _, known := s.Number([]string{id}); !known {
				s.Recent = append(s.Recent, rules.Counted{ID: id, Number: number, At: now})
			}
		}
		s.Recent = s.Recent[max(0, len(s.Recent)-maxRecent):]
		for _, f := range e.Findings {
			s.Flagged = now
			s.Findings = slices.DeleteFunc(s.Findings, func(g rules.Finding) bool { return f.SameKind(g) && f.Config == g.Config })
			s.Findings = append(s.Findings, f)
		}
		return nil
	})
	return number, err
}

func (rs *Records) clearStrikes(ctx context.Context) error {
	loaded := &rs.facts.Strikes
	return rs.updateStrikes(ctx, func(s *storedStrikes, _ time.Time) error {
		if s.Count > 0 && (s.Count != loaded.Count || !s.Flagged.Equal(loaded.Flagged)) {
			return ErrRace
		}
		*s = storedStrikes{}
		return nil
	})
}

func (rs *Records) takeRecheck(ctx context.Context) error {
	return rs.updateStrikes(ctx, func(s *storedStrikes, now time.Time) error {
		if !s.RecheckDue {
			return ErrRace
		}
		s.Rechecked = now
		return nil
	})
}

func (rs *Records) updateStrikes(ctx context.Context, change func(*storedStrikes, time.Time) error) error {
	now := rs.now()
	_, err := record.Update(ctx, rs.store, rs.strikesKeys[0], func(s *storedStrikes) (record.Keep, error) {
		*s = s.at(now)
		if err := change(s, now); err != nil || s.Count == 0 {
			return record.Keep{}, err
		}
		return record.Keep{TTL: flagLife}, nil
	})
	return err
}
