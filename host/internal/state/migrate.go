package state

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/host/internal/record"
	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/host/internal/weburl"
)

const (
	format  = "2"
	forever = 100 * 365 * 24 * time.Hour
)

// migrate brings the records of format 1 up to date, before any is used.
//
// Each step only adds, and can be repeated. The format is written last, and no
// process reads a record until it has seen that or done all the steps itself. So
// nobody sees half a migration, whoever is killed and however many run at once.
func (s *Store) migrate(ctx context.Context) error {
	if s.migrated.Load() {
		return nil
	}
	values, err := s.store.Get(ctx, formatKey)
	if err != nil {
		return err
	}
	switch string(values[0]) {
	case format:
	case "":
		for _, step := range []func(context.Context) error{s.migrateFlags, s.migrateApprovals, s.rewriteDurable, s.writeFormat} {
			if err := step(ctx); err != nil {
				return fmt.Errorf("migrating the store: %w", err)
			}
		}
	default:
		return fmt.Errorf("%w: its records have format %.20q, and this version reads %s", cache.ErrNewerFormat, values[0], format)
	}
	s.migrated.Store(true)
	return nil
}

func (s *Store) writeFormat(ctx context.Context) error {
	return s.store.Update(ctx, formatKey, func(old []byte) (cache.Record, error) {
		if old == nil {
			old = []byte(format)
		}
		return cache.Record{Value: old, TTL: forever, Durable: true}, nil
	})
}

// migrateFlags gives each page the flags that format 1 kept among its strikes,
// for one method and action.
func (s *Store) migrateFlags(ctx context.Context) error {
	values, err := s.store.List(ctx, strikesPrefix)
	if err != nil {
		return err
	}
	for key, value := range values {
		// A damaged record fails the checks of its own page, and no others.
		strikes, _ := record.Decode[storedStrikes](value)
		url, rest, _ := strings.Cut(strings.TrimPrefix(key, strikesPrefix), "/")
		method, action, _ := strings.Cut(rest, "/")
		for _, f := range strikes.at(s.now()).Findings {
			if f.Authority == "" || f.Code == rules.Unavailable || f.Config != "" {
				continue
			}
			f.Earlier = false
			flag := storedFlag{StandingFlag: rules.StandingFlag{Finding: f, ID: record.Hash(key), Method: method, Action: action, Raised: strikes.Flagged}}
			err := s.updateFlags(ctx, url, func(flags *storedFlags) bool {
				*flags = slices.DeleteFunc(*flags, func(g storedFlag) bool { return flag.replaces(g) && g.Raised.Before(flag.Raised) })
				if slices.ContainsFunc(*flags, flag.replaces) {
					return false
				}
				*flags = append(*flags, flag)
				return true
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// migrateApprovals files each request under all spellings of its page, and
// writes it back upgraded.
func (s *Store) migrateApprovals(ctx context.Context) error {
	values, err := s.store.List(ctx, approvalPrefix)
	if err != nil {
		return err
	}
	for _, value := range values {
		a, err := record.Decode[rules.Approval](value)
		if err != nil || a.Subject.Page != "" {
			continue
		}
		if bringUpToDate(&a, s.now()); live(&a) && a.Subject.Page != a.Subject.URL {
			if err := s.point(ctx, pageIndexKey(a.Subject.Page), a.ID, a.Expires); err != nil {
				return err
			}
		}
		_, err = s.updateApproval(ctx, a.ID, func(a *rules.Approval) error {
			if a.ID == "" {
				return record.Unchanged
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// rewriteDurable writes the other durable records back as they are: Redis could
// evict those of format 1.
func (s *Store) rewriteDurable(ctx context.Context) error {
	indexes, errIndexes := s.store.List(ctx, indexPrefix)
	owners, errOwners := s.store.List(ctx, ownersPrefix)
	err := cmp.Or(errIndexes, errOwners)
	for key, value := range indexes {
		if _, damaged := record.Decode[index](value); err == nil && damaged == nil {
			err = s.updateIndex(ctx, key, func(*index) error { return nil })
		}
	}
	for key, value := range owners {
		if err == nil {
			err = s.store.Update(ctx, key, func(current []byte) (cache.Record, error) {
				if current == nil {
					current = value
				}
				return cache.Record{Value: current, TTL: ownerLife, Durable: true}, nil
			})
		}
	}
	return err
}

// upgradeApproval fills in what format 1 did not record, from what the person
// was shown. It never makes a grant cover more than it did.
func upgradeApproval(a *rules.Approval) {
	s := &a.Subject
	scheme, _, _ := strings.Cut(a.Shown.URL, "://")
	s.Page, s.Origin, a.Format1 = s.URL, scheme+"://"+s.Host, true
	if u, err := weburl.Parse(a.Shown.URL); err == nil {
		s.Page = record.Hash(u.Page())
		a.Shown.URL = u.Masked() // more is known for a secret today
		_, fragment, _ := strings.Cut(a.Shown.URL, "#")
		s.SecretFragment = fragment != "" && record.Hash(fragment) != s.Fragment
	}
	if len(a.Agents) == 0 {
		a.Agents = []string{""}
	}
	for i, f := range a.Findings {
		if f.Code == rules.Unavailable {
			a.Findings[i].Failure = failureIn(f.Detail)
		}
	}
}

// failureIn tells the kind of failure from the words that format 1 had for it.
func failureIn(cause string) rules.Failure {
	for _, known := range []struct {
		words   string
		failure rules.Failure
	}{
		{"this URL was rejected", rules.FailureDeclined},
		{"the key ", rules.FailureKey},
		{"the vendor's rate limit", rules.FailureQuota},
		{"the rate limit of", rules.FailureRateLimit},
		{"the daily cap of", rules.FailureDailyCap},
		{"the vendor failed", rules.FailureDown},
		{"could not be reached", rules.FailureDown},
		{"was cut short", rules.FailureDown},
		{"timed out", rules.FailureDown},
	} {
		if strings.Contains(cause, known.words) {
			return known.failure
		}
	}
	return ""
}
