// Package host decides whether an agent may open a URL.
//
// [Open] a host once, call [Host.Check] before each URL, and go ahead only on
// [Allow]:
//
//	h, err := host.Open(ctx, host.Options{})
//	if err != nil {
//		return err
//	}
//	defer h.Close()
//
//	if d := h.Check(ctx, host.Request{URL: link}); d.Outcome != host.Allow {
//		return d.Message // tells the model why, and what it can do instead
//	}
//
// The zero [Options] share the configuration, cache and approvals of the belay
// command. With no configuration a host asks the two offline authorities and
// touches no network.
//
// A safe URL is cached for a day. A flagged one is blocked; flagged again, it
// waits for a person, as does a URL that an authority could not answer for. The
// person answers through [Host.Approve] and [Host.Deny], or the belay command.
// docs/rules.md has the rules in full.
package host
