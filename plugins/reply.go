package plugins

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/belay/belay/sdk/abi"
)

// Bounds on what a reply may hold. Results are cached, logged and shown.
const (
	maxIDBytes          = 64
	maxTextBytes        = 1 << 10
	maxMethodologyBytes = 16 << 10
	maxPageTypes        = 32
	maxSignals          = 64
	maxValueBytes       = 16 << 10 // of all the signals together
	maxPages            = 1000
	maxURLBytes         = 16 << 10
	maxTimeoutSeconds   = 120
	maxWaitSeconds      = 24 * 60 * 60
)

// parseReply returns a reply that is a valid answer to op. Prose that is too
// long is cut, because a wordy vendor should not cost a verdict.
func parseReply(line []byte, op abi.Op) (abi.Reply, error) {
	reply, err := abi.ParseReply(line)
	if err != nil {
		return abi.Reply{}, invalidReply(err)
	}
	if reply.ABI != abi.Version {
		return abi.Reply{}, faultf("the module speaks protocol version %d, and this host speaks version %d", reply.ABI, abi.Version)
	}
	if err := validateReply(&reply, op); err != nil {
		return abi.Reply{}, invalidReply(err)
	}
	return reply, nil
}

func validateReply(reply *abi.Reply, op abi.Op) error {
	asks := len(reply.Requests) > 0
	switch {
	case count(reply.Info != nil, asks, reply.Result != nil, reply.Plan != nil, reply.Error != nil) != 1:
		return errors.New("it must have exactly one of info, requests, result, plan and error")
	case reply.Error != nil:
		reply.Error.Message = clip(reply.Error.Message, maxTextBytes)
		reply.Error.RetryAfterSeconds = min(max(reply.Error.RetryAfterSeconds, 0), maxWaitSeconds)
		return nil
	case asks && op != abi.OpDescribe:
		return nil // vetted once the key header is known
	case reply.Info != nil && op == abi.OpDescribe:
		return validateInfo(reply.Info)
	case reply.Result != nil && op == abi.OpCheck:
		return ValidateResult(reply.Result)
	case reply.Plan != nil && op == abi.OpPlan:
		return validatePlan(reply.Plan)
	}
	return fmt.Errorf("it is no answer to %q", string(op))
}

func count(conditions ...bool) (n int) {
	for _, condition := range conditions {
		if condition {
			n++
		}
	}
	return n
}

// ValidateResult holds a result to the protocol, and cuts prose that is too long.
// Every result that a [Module] returns has passed it.
func ValidateResult(result *abi.Result) error {
	switch {
	case !isVerdict(result.Verdict):
		return notVerdict(result.Verdict)
	case !isFraction(result.Risk):
		return fmt.Errorf("risk %v is not from 0 to 1", result.Risk)
	case !isFraction(result.Confidence):
		return fmt.Errorf("confidence %v is not from 0 to 1", result.Confidence)
	}
	result.Reason = clip(result.Reason, maxTextBytes)
	return cmp.Or(validatePageTypes(result), validateSignals(result.Signals))
}

// validatePageTypes makes a list, if there is one, start with page_type and
// hold each named type once. Where the two fields disagree, both count.
func validatePageTypes(result *abi.Result) error {
	switch {
	case result.PageType != "" && !isID(result.PageType):
		return notID("page_type", result.PageType)
	case len(result.PageTypes) == 0:
		return nil
	case result.Verdict != abi.Restricted:
		return fmt.Errorf("it has page_types, but its verdict is %s, not restricted", result.Verdict)
	case len(result.PageTypes) > maxPageTypes:
		return fmt.Errorf("it has over %d page_types", maxPageTypes)
	}
	result.PageType = cmp.Or(result.PageType, result.PageTypes[0])
	all := []string{result.PageType}
	for _, id := range result.PageTypes {
		if !isID(id) {
			return notID("page_types", id)
		}
		if !slices.Contains(all, id) {
			all = append(all, id)
		}
	}
	result.PageTypes = all
	return nil
}

// validateSignals drops none: a threshold may depend on any of them.
func validateSignals(signals []abi.Signal) error {
	if len(signals) > maxSignals {
		return fmt.Errorf("it has over %d signals", maxSignals)
	}
	valueBytes := 0
	for i := range signals {
		signal := &signals[i]
		valueBytes += len(signal.Value)
		switch {
		case signal.Name == "" || len(signal.Name) > maxIDBytes:
			return fmt.Errorf("signal name %.80q is not 1 to %d bytes long", signal.Name, maxIDBytes)
		case !isFraction(signal.Score):
			return fmt.Errorf("signal %q has score %v, which is not from 0 to 1", signal.Name, signal.Score)
		case valueBytes > maxValueBytes:
			return fmt.Errorf("its signals' values are over %d bytes", maxValueBytes)
		}
		signal.Status = clip(signal.Status, maxIDBytes)
		signal.Detail = clip(signal.Detail, maxTextBytes)
	}
	return nil
}

func validatePlan(plan *abi.Plan) error {
	if plan.Language != "" && !isID(plan.Language) {
		return notID("language", plan.Language)
	}
	if len(plan.Pages) > maxPages {
		return fmt.Errorf("it has over %d pages", maxPages)
	}
	for _, page := range plan.Pages {
		switch {
		case !isID(page.Type):
			return notID("page type", page.Type)
		case !isVerdict(page.Verdict):
			return notVerdict(page.Verdict)
		case len(page.URL) > maxURLBytes:
			return fmt.Errorf("a page's URL is over %d bytes", maxURLBytes)
		}
	}
	return nil
}

func isVerdict(v abi.Verdict) bool {
	return v == abi.Safe || v == abi.Unsafe || v == abi.Unknown || v == abi.Restricted
}

func notVerdict(v abi.Verdict) error {
	return fmt.Errorf("verdict %.80q is not safe, unsafe, unknown or restricted", string(v))
}

func isFraction(f float64) bool { return f >= 0 && f <= 1 }

// isID reports whether text is a short, plain name. Such names reach a model.
func isID(text string) bool {
	return text != "" && len(text) <= maxIDBytes && !strings.ContainsFunc(text, func(r rune) bool {
		alphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		return !alphanumeric && r != '_' && r != '-' && r != '.'
	})
}

func notID(field, text string) error {
	return fmt.Errorf("%s %.80q is not 1 to %d letters, digits, dots, hyphens and underscores", field, text, maxIDBytes)
}

// clip cuts text to at most limit bytes, between characters.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	const ellipsis = "…"
	return strings.ToValidUTF8(text[:limit-len(ellipsis)], "") + ellipsis
}
