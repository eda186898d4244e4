package inbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/belay/belay/host"
	"github.com/belay/belay/internal/duration"
)

// answer gives one answer to each request in the form. A form names its requests
// by id, so it never covers one that arrived after the person looked.
func (in *inbox) answer(w http.ResponseWriter, r *http.Request, s session) {
	// An answer takes several writes, and a dropped connection must not cut it short.
	ctx, back := context.WithoutCancel(r.Context()), ownPath(r.PostForm.Get("back"))
	outcome := url.Values{}
	for _, id := range r.PostForm["id"] {
		switch _, err := in.give(ctx, id, r.PostForm, s.person()); {
		case err == nil:
			outcome.Add("answered", id)
		case errors.Is(err, host.ErrConflict):
			outcome.Add("late", id)
		default:
			p := in.newPage(ctx, "Not answered", back, s)
			p.Still = true
			in.renderError(w, p, err)
			return
		}
	}
	http.Redirect(w, r, back+"?"+outcome.Encode(), http.StatusSeeOther)
}

func (in *inbox) give(ctx context.Context, id string, form url.Values, by string) (host.Approval, error) {
	life, err := duration.Parse(cmp.Or(form.Get("for"), "1d"))
	if err != nil {
		return host.Approval{}, fmt.Errorf("%w: %w", host.ErrInvalidAnswer, err)
	}
	switch form.Get("answer") {
	case "approve":
		return in.host.Approve(ctx, id, host.Answer{Scope: host.Scope(form.Get("scope")), For: life, By: by})
	case "deny":
		return in.host.Deny(ctx, id, host.Answer{For: life, By: by})
	case "revoke":
		return in.host.Revoke(ctx, id, by)
	default:
		return host.Approval{}, fmt.Errorf("%w: it must be approve, deny or revoke", host.ErrInvalidAnswer)
	}
}

// A notice tells what became of the requests that a person just answered.
type notice struct {
	host.Approval
	// Others is how many more had the same answer.
	Others int
	// Late reports that the request was settled before this person's answer came.
	Late bool
}

// notices takes only ids from the query, so a crafted link cannot make one lie.
func (in *inbox) notices(r *http.Request) []notice {
	var all []notice
	for _, kind := range []string{"late", "answered"} {
		ids := r.URL.Query()[kind]
		if len(ids) == 0 {
			continue
		}
		if a, err := in.host.Approval(r.Context(), ids[0]); err == nil && a.Status != host.StatusPending {
			all = append(all, notice{Approval: a, Others: len(ids) - 1, Late: kind == "late"})
		}
	}
	return all
}

// grants lists the answers that stand, newest first.
func (in *inbox) grants(_ *http.Request, p *page) (any, error) {
	slices.SortFunc(p.Standing, func(a, b host.Approval) int { return b.Answered.Compare(a.Answered) })
	return p.Standing, p.listErr
}
