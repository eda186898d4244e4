package approvals

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/belay/belay/host/internal/finding"
	"github.com/belay/belay/host/internal/record"
)

// Ask stores draft as a pending request, or has the agent join the request that
// already puts the same question. However many processes ask at once, one of
// them is told that the request is new.
func (b Book) Ask(ctx context.Context, draft Request, agent string) (r Request, isNew bool, err error) {
	draft.Status, draft.Created = Pending, b.Now()
	draft.Expires = draft.Created.Add(patience)
	for ended := ""; ; ended = draft.ID {
		if draft.ID, err = b.claim(ctx, draft, ended); err != nil {
			return r, false, err
		}
		r, err = b.update(ctx, draft.ID, func(r *Request) error {
			if isNew = r.ID == ""; isNew {
				*r = draft
			}
			if joined := r.join(agent); !joined && !isNew {
				return record.Unchanged
			}
			return nil
		})
		if err != nil || r.Live() && r.question() == draft.question() && r.Subject.Page == draft.Subject.Page {
			return r, isNew, err
		}
	}
}

// claim returns the id under which draft's question is put, and picks one if it
// has none or only the one that has ended.
func (b Book) claim(ctx context.Context, draft Request, ended string) (id string, err error) {
	question := draft.question()
	err = b.updateIndex(ctx, PageKey(draft.Subject.Page), func(x *index) error {
		*x = slices.DeleteFunc(*x, func(p pointer) bool { return p.ID == ended })
		if i := slices.IndexFunc(*x, func(p pointer) bool { return p.Question == question }); i >= 0 {
			id = (*x)[i].ID
			return record.Unchanged
		}
		id = newID()
		*x = append(*x, pointer{ID: id, Question: question, Until: draft.Expires})
		return nil
	})
	return id, err
}

// newID is short enough to type. It is no secret: knowing it gives no right to answer.
func newID() string { return strings.ToLower(rand.Text()[:6]) }

func (r *Request) join(agent string) bool {
	if r.Status != Pending || agent == "" || len(r.Agents) >= maxAgents || slices.Contains(r.Agents, agent) {
		return false
	}
	r.Agents = append(r.Agents, agent)
	return true
}

// Use returns the id of a grant in d that covers s and its findings, or "". It
// spends a one-time grant only if no lasting one will do.
func (b Book) Use(ctx context.Context, d Docket, s Subject, findings finding.List) (string, error) {
	for _, r := range d {
		if r.Scope != Once && r.grants(s, findings) {
			return r.ID, nil
		}
	}
	for _, r := range d {
		if !r.grants(s, findings) {
			continue
		}
		if used, err := b.move(ctx, r.ID, Approved, Used); err != nil {
			return "", err
		} else if used {
			return r.ID, nil
		}
	}
	return "", nil
}

// Close withdraws pending requests that no longer need a person.
func (b Book) Close(ctx context.Context, d Docket) error {
	for _, r := range d {
		if _, err := b.move(ctx, r.ID, Pending, Closed); err != nil {
			return err
		}
	}
	return nil
}
