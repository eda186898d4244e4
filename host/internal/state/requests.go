package state

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/belay/belay/host/internal/record"
	"github.com/belay/belay/host/internal/rules"
)

// maxAgents bounds those that one request names.
const maxAgents = 100

// openRequest stores a request or joins it. However many processes raise the
// same one at once, one of them is told that it is new.
func (rs *Records) openRequest(ctx context.Context, draft rules.Approval) (id string, isNew bool, err error) {
	agent, joining := rs.request.Agent, draft.ID != ""
	if !joining {
		draft.Status, draft.Created = rules.StatusPending, rs.now()
		draft.Expires = draft.Created.Add(pendingLife)
		if draft.ID, err = rs.claim(ctx, &draft); err != nil {
			return "", false, err
		}
	}
	question := questionOf(&draft)
	stillAsks := func(a *rules.Approval) bool { return a.Status == rules.StatusPending && questionOf(a) == question }
	a, err := rs.updateApproval(ctx, draft.ID, func(a *rules.Approval) error {
		if isNew = a.ID == "" && !joining; isNew {
			*a = draft
		}
		if !stillAsks(a) || a.AskedBy(agent) || len(a.Agents) >= maxAgents {
			return record.Unchanged
		}
		a.Agents = append(a.Agents, agent)
		return nil
	})
	if err == nil && !stillAsks(&a) {
		if err = rs.release(ctx, &draft); err == nil {
			err = ErrRace
		}
	}
	return draft.ID, isNew, err
}

// questionOf is equal between requests that a person would take for the same one.
func questionOf(a *rules.Approval) string {
	s, secret := &a.Subject, ""
	if s.SecretFragment {
		secret = s.Fragment
	}
	return record.Hash(s.URL, secret, s.Method, s.Action, a.Findings.Kinds())
}

// claim returns the id under which draft's question is put, and picks one if it
// has none.
func (s *Store) claim(ctx context.Context, draft *rules.Approval) (id string, err error) {
	question := questionOf(draft)
	err = s.updateIndex(ctx, pageIndexKey(draft.Subject.Page), func(x *index) error {
		if i := slices.IndexFunc(*x, func(p pointer) bool { return p.Question == question }); i >= 0 {
			id = (*x)[i].ID
			(*x)[i].extend(draft.Expires)
			return nil
		}
		// It is short enough to type, and no secret: it gives no right to answer.
		id = strings.ToLower(rand.Text()[:6])
		*x = append(*x, pointer{ID: id, Question: question, Until: draft.Expires})
		return nil
	})
	return id, err
}

// release frees the question of a request that is no longer pending.
func (s *Store) release(ctx context.Context, a *rules.Approval) error {
	return s.updateIndex(ctx, pageIndexKey(a.Subject.Page), func(x *index) error {
		i := slices.IndexFunc(*x, func(p pointer) bool { return p.ID == a.ID })
		if i < 0 {
			return record.Unchanged
		}
		(*x)[i].Question = ""
		return nil
	})
}

// closeRequest leaves a request that has been answered meanwhile.
func (s *Store) closeRequest(ctx context.Context, id string) error {
	_, err := s.updateApproval(ctx, id, func(a *rules.Approval) error {
		if a.Status != rules.StatusPending {
			return record.Unchanged
		}
		a.Status = rules.StatusClosed
		return nil
	})
	return err
}

func (rs *Records) spendGrant(ctx context.Context, id string) error {
	_, err := rs.updateApproval(ctx, id, func(a *rules.Approval) error {
		if a.Status != rules.StatusApproved {
			return ErrRace
		}
		a.Status, a.UsedBy, a.Used = rules.StatusUsed, rs.facts.Attempt, rs.now()
		return nil
	})
	return err
}
