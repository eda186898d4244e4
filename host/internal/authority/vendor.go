package authority

import (
	"cmp"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/host/internal/outbound"
	"github.com/belay/belay/host/internal/record"
	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/host/internal/secret"
	"github.com/belay/belay/host/internal/weburl"
	"github.com/belay/belay/sdk/abi"
)

// connect gives a remote authority the endpoint and the key that the user chose.
// A module's own endpoint is only ever a suggestion.
func (a *Wasm) connect(store cache.Store) error {
	spec, advice := &a.spec, a.info.Remote
	if advice == nil {
		return checkOffline(*spec)
	}
	if spec.Endpoint == "" {
		return mistake("endpoint", "this module calls a vendor, and has no network until you give it an endpoint; add endpoint = %q",
			cmp.Or(advice.Endpoint, "https://vendor.example"))
	}
	endpoint, err := outbound.ParseEndpoint(spec.Endpoint)
	if err != nil {
		return mistake("endpoint", "the endpoint %w", err)
	}
	if err := checkKey(*spec, advice); err != nil {
		return err
	}
	var key secret.Secret
	if advice.KeyHeader != "" {
		key, a.keyErr = secret.Read(spec.KeyEnv, spec.KeyFile)
	}

	if spec.Send == weburl.Whole {
		spec.Send = weburl.SendURL
	}
	spec.Timeout = cmp.Or(spec.Timeout, outbound.Seconds(advice.TimeoutSeconds, maxAdvisedTimeout))
	a.client = &outbound.Client{
		HTTP:      outbound.NewHTTPClient(),
		Endpoint:  endpoint,
		KeyHeader: advice.KeyHeader,
		KeyPrefix: advice.KeyPrefix,
		Key:       key,
		MaxReply:  a.module.Limits().ResponseBytes,
		Quota: outbound.Quota{
			Store:     store,
			Account:   record.Hash(spec.Name, endpoint, key.Reveal()),
			PerMinute: cmp.Or(spec.PerMinute, advice.RequestsPerMinute),
			PerDay:    spec.PerDay,
		},
	}
	return nil
}

// checkOffline refuses the keys of a remote authority: whoever wrote them
// believes that a vendor is being asked.
func checkOffline(spec Spec) error {
	for _, setting := range []struct {
		key string
		set bool
	}{
		{"endpoint", spec.Endpoint != ""},
		{"key_env", spec.KeyEnv != ""},
		{"key_file", spec.KeyFile != ""},
		{"send", spec.Send != weburl.Whole},
		{"calls_per_minute", spec.PerMinute != 0},
		{"calls_per_day", spec.PerDay != 0},
	} {
		if setting.set {
			return mistake(setting.key, "this module works offline and calls no vendor; remove %s", setting.key)
		}
	}
	return nil
}

func checkKey(spec Spec, advice *abi.Remote) error {
	needed := advice.KeyHeader != ""
	switch {
	case !needed && spec.KeyEnv != "":
		return mistake("key_env", "this module's vendor takes no key; remove key_env")
	case !needed && spec.KeyFile != "":
		return mistake("key_file", "this module's vendor takes no key; remove key_file")
	case spec.KeyEnv != "" && spec.KeyFile != "":
		return mistake("key_file", "key_env is set too; keep one of the two")
	case needed && spec.KeyEnv == "" && spec.KeyFile == "":
		return mistake("key_env", "this module's vendor needs a key; add key_env = %q, or key_file",
			cmp.Or(advice.KeyEnv, "VENDOR_API_KEY"))
	}
	return nil
}

// keyFailure keeps the variable's name and the file's path from the model.
func (a *Wasm) keyFailure() *Failure {
	return &Failure{Kind: rules.FailureKey, Cause: "the key is missing or unreadable", Detail: a.keyErr.Error(), Blameless: true}
}
