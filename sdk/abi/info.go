package abi

// Info answers [OpDescribe]. Name, Version and Methodology are required.
type Info struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// Methodology shows the authority's work: its sources, weights and limits.
	Methodology string `json:"methodology"`
	// Ops lists the optional operations that the module answers.
	Ops []Op `json:"ops,omitempty"`
	// PageTypes lists the ids that its restricted verdicts can carry, so that
	// the host can tell a misspelt page type in the configuration.
	PageTypes []string `json:"page_types,omitempty"`
	// Remote is nil for an offline authority.
	Remote *Remote `json:"remote,omitempty"`
}

// Remote is what an authority that calls a vendor advises the host. The user's
// configuration has the last word on each field.
type Remote struct {
	Endpoint string `json:"endpoint,omitempty"`
	// KeyHeader is the header that carries the key, after KeyPrefix (such as
	// "Bearer "). It is empty if the vendor needs no key.
	KeyHeader string `json:"key_header,omitempty"`
	KeyPrefix string `json:"key_prefix,omitempty"`
	// KeyEnv suggests a name for the key's environment variable. The host reads
	// only a variable that the configuration names.
	KeyEnv            string  `json:"key_env,omitempty"`
	RequestsPerMinute int     `json:"requests_per_minute,omitempty"`
	TimeoutSeconds    float64 `json:"timeout_seconds,omitempty"`
}
