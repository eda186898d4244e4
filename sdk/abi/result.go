package abi

// Verdict is what an authority makes of a URL.
type Verdict string

// The verdicts. All but Safe flag the URL.
const (
	Safe    Verdict = "safe"
	Unsafe  Verdict = "unsafe"
	Unknown Verdict = "unknown"
	// Restricted is a page for people, such as a login or a checkout.
	Restricted Verdict = "restricted"
)

// A Result answers [OpCheck]. Only Verdict is required.
type Result struct {
	Verdict Verdict `json:"verdict"`
	// PageType is the first of PageTypes. Alone, it is enough for a page of one type.
	PageType string `json:"page_type,omitempty"`
	// PageTypes lists every type that applies to a [Restricted] page. The host
	// counts each type that either field names.
	PageTypes []string `json:"page_types,omitempty"`
	// Reason is for a person. The host never shows it to a model.
	Reason string `json:"reason,omitempty"`
	// Risk and Confidence run from 0 to 1.
	Risk       float64 `json:"risk,omitempty"`
	Confidence float64 `json:"confidence,omitempty"`
	// TTLSeconds can only shorten the day for which a safe verdict is cached.
	// Zero means the whole day, and a negative value means not at all.
	TTLSeconds int      `json:"ttl_seconds,omitempty"`
	Signals    []Signal `json:"signals,omitempty"`
}

// A Signal is one piece of the evidence behind a verdict.
type Signal struct {
	Name string `json:"name"`
	// Status is "ok", "error" or "skipped". Empty means "ok".
	Status string `json:"status,omitempty"`
	// Score is how bad the evidence looks, from 0 to 1.
	Score float64 `json:"score,omitempty"`
	// Weight is how much it counts. A negative weight speaks for the URL.
	Weight float64 `json:"weight,omitempty"`
	// Value is the evidence itself. Thresholds can reach into it.
	Value  JSON   `json:"value,omitempty"`
	Detail string `json:"detail,omitempty"`
}

// A Plan answers [OpPlan]: the pages that an authority knows on a site.
type Plan struct {
	Found    bool   `json:"found"`
	Language string `json:"language,omitempty"`
	Pages    []Page `json:"pages,omitempty"`
}

// A Page is one entry of a [Plan].
type Page struct {
	Type string `json:"type"`
	URL  string `json:"url"`
	// Verdict is what the authority expects to say of the page.
	Verdict Verdict `json:"verdict"`
}
