package fakevendor

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"unicode/utf8"
)

// Kovrex is the url-safety agent behind Kovrex's gateway.
type Kovrex struct {
	Fake
	key      string
	verdicts map[string]string
}

// NewKovrex returns a gateway that accepts key and finds every URL SAFE.
func NewKovrex(key string) *Kovrex {
	k := &Kovrex{key: key, verdicts: map[string]string{}}
	k.answer = k.call
	return k
}

// Set gives url a verdict, such as "UNKNOWN" or "MALICIOUS".
func (k *Kovrex) Set(url, verdict string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.verdicts[url] = verdict
}

func (k *Kovrex) call(r *http.Request) Reply {
	var body struct {
		URL              string `json:"url"`
		Context          string `json:"context"`
		IncludeSources   bool   `json:"include_sources"`
		IncludeRationale bool   `json:"include_rationale"`
	}
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&body)
	_, isWeb := webURL(body.URL)
	switch {
	case r.Method != http.MethodPost || r.URL.Path != "/v1/call/url-safety":
		return KovrexError(http.StatusNotFound, "agent_not_found")
	case r.Header.Get("Authorization") != "Bearer "+k.key:
		return KovrexError(http.StatusUnauthorized, "invalid_api_key")
	case err != nil, r.Header.Get("Content-Type") != "application/json", utf8.RuneCountInString(body.URL) > 4000,
		!slices.Contains([]string{"", "fetch", "browse", "click"}, body.Context):
		return KovrexError(http.StatusBadRequest, "validation_error")
	case body.URL == "":
		return KovrexError(http.StatusBadRequest, "missing_field")
	case !isWeb:
		return KovrexRefusal("INVALID_URL")
	}
	reply := KovrexVerdict(cmp.Or(k.verdicts[body.URL], "SAFE"))
	reply.Header.Set("X-Request-Id", "req_"+strconv.Itoa(len(k.requests)))
	reply.Header.Set("X-RateLimit-Daily-Limit", "1000")
	reply.Header.Set("X-RateLimit-Daily-Remaining", strconv.Itoa(max(0, 1000-len(k.requests))))
	return reply
}

// KovrexVerdict is a successful answer, with both shapes of signal. As with the
// real service, an UNKNOWN has a low risk.
func KovrexVerdict(verdict string) Reply {
	risk, confidence, reason, positives := 0.92, 0.9, "threat_detected", 14
	switch verdict {
	case "SAFE":
		risk, reason, positives = 0.03, "clean", 0
	case "UNKNOWN":
		risk, confidence, reason, positives = 0.02, 0.3, "pending_analysis", 0
	}
	stats := object{"malicious": positives, "harmless": 60, "undetected": 30}
	return jsonReply(http.StatusOK, object{
		"verdict": verdict, "risk_score": risk, "confidence": confidence, "verdict_reason": reason,
		"signals": []object{
			{"signal": "phishtank", "status": "ok", "score": 0, "weight": 0.15},
			{"signal": "virustotal", "status": "ok", "latency_ms": 200, "value": object{"positives": positives, "analysis_stats": stats}},
			{"signal": "domain_age", "status": "error", "error": "no answer from the registry", "error_type": "lookup_failed"},
		},
	})
}

// KovrexRefusal is a 200 with no verdict: INVALID_URL, RATE_LIMITED or LOOKUP_FAILED.
func KovrexRefusal(code string) Reply {
	return jsonReply(http.StatusOK, object{"refused": true, "refusal_code": code, "refusal_reason": "The agent declined this request"})
}

// KovrexError is a gateway error, such as 403 not_subscribed.
func KovrexError(status int, code string) Reply {
	return jsonReply(status, object{"error": code, "message": http.StatusText(status)})
}

// KovrexRateLimit is a 429 with the wait in its body, and no Retry-After. The
// limit is platform_daily, agent_rpm or agent_rph.
func KovrexRateLimit(limit string, seconds int) Reply {
	return jsonReply(http.StatusTooManyRequests, object{
		"error": "rate_limit_exceeded", "limit_type": limit, "message": "Rate limit exceeded", "retry_after": seconds,
	})
}
