package state

import (
	"github.com/belay/belay/host/internal/record"
	"github.com/belay/belay/host/internal/rules"
)

// These are all the keys of a store. A page or a URL in a key is its hash.
const (
	approvalPrefix = "approval/"
	indexPrefix    = "answers/"
	ownersPrefix   = "owners/"
	strikesPrefix  = "strikes/"

	formatKey = "format/records"
	probeKey  = "probe/health"
)

func verdictKey(url, authority string) string { return "verdict/" + url + "/" + authority }

func flagsKey(page string) string { return "flags/" + page }

// strikesKey keeps observe mode's strikes apart.
func strikesKey(page, method, action string, observe bool) string {
	if observe {
		return "observed/" + page + "/" + method + "/" + action
	}
	return strikesPrefix + page + "/" + method + "/" + action
}

func approvalKey(id string) string { return approvalPrefix + id }

func pageIndexKey(page string) string { return indexPrefix + "page/" + page }

// indexKey returns where the answers of a scope are filed.
func indexKey(s *rules.Subject, scope string) string {
	switch scope {
	case rules.ScopeHost:
		return indexPrefix + "host/" + record.Hash(s.Host)
	case rules.ScopeSite:
		return indexPrefix + "site/" + record.Hash(s.Site)
	default:
		return pageIndexKey(s.Page)
	}
}

// budgetKey gives checks without a run one count per agent.
func budgetKey(of, run, agent string) string {
	if run != "" {
		agent = ""
	}
	return "budget/" + record.Hash(of, run, agent)
}

func ownersKey(run string) string { return ownersPrefix + record.Hash(run) }

// SeenKey is the key of one part of what a run has been shown.
func SeenKey(run, part string) string { return "seen/" + record.Hash(run) + "/" + part }

// BreakerKey is the key of an authority's circuit breaker.
func BreakerKey(id string) string { return "health/" + id }

// QuotaKey is the key of the count of calls to a vendor account.
func QuotaKey(account string) string { return "calls/" + account }

// QueueKey is the key of the messages that wait for a notification channel.
func QueueKey(channel string) string { return "notify/" + channel }
