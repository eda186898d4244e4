package plugins

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/belay/belay/sdk/abi"
)

// A description is a module's answer to describe, for some settings.
type description struct {
	settings abi.JSON
	info     abi.Info
}

// Describe returns what the module says of itself, given its settings. A module
// rejects bad settings with an [*abi.Error]. The answer is remembered, also in
// the disk cache, so a warm start need not load the module. The caller must not
// change it.
func (m *Module) Describe(ctx context.Context, settings abi.JSON) (abi.Info, error) {
	m.mu.Lock()
	last := m.description
	m.mu.Unlock()
	if last != nil && last.settings == settings {
		return last.info, nil
	}
	info, err := m.describe(ctx, settings)
	if err != nil {
		return abi.Info{}, err
	}
	m.mu.Lock()
	m.description = &description{settings, *info}
	m.mu.Unlock()
	return *info, nil
}

func (m *Module) describe(ctx context.Context, settings abi.JSON) (*abi.Info, error) {
	message := abi.Message{Op: abi.OpDescribe, Settings: settings}
	if m.options.CacheDir == "" {
		reply, err := m.Ask(ctx, message, nil)
		return reply.Info, err
	}
	path := filepath.Join(m.options.CacheDir, "descriptions", cacheKey(m.source.Digest, m.options.Limits, settings))
	if line, err := readSealed(path); err == nil {
		if reply, err := parseReply(line, abi.OpDescribe); err == nil && reply.Info != nil {
			return reply.Info, nil
		}
	}
	reply, err := m.Ask(ctx, message, nil)
	if err == nil {
		prune(filepath.Dir(path))
		_ = writeSealed(path, reply.AppendJSON(nil)) // failing only costs speed
	}
	return reply.Info, err
}

func validateInfo(info *abi.Info) error {
	switch {
	case !isID(info.Name):
		return notID("info.name", info.Name)
	case info.Version == "" || len(info.Version) > maxIDBytes || !isVisibleASCII(info.Version):
		return fmt.Errorf("info.version must be 1 to %d ASCII characters with no spaces", maxIDBytes)
	case strings.TrimSpace(info.Methodology) == "":
		return errors.New("info.methodology is missing: an authority shows its work")
	case len(info.Methodology) > maxMethodologyBytes:
		return fmt.Errorf("info.methodology is over %d bytes", maxMethodologyBytes)
	}
	for _, id := range info.PageTypes {
		if !isID(id) {
			return notID("info.page_types", id)
		}
	}
	if info.Remote == nil {
		return nil
	}
	return validateRemote(info.Remote)
}

func validateRemote(remote *abi.Remote) error {
	switch {
	case !isVisibleASCII(remote.Endpoint) || len(remote.Endpoint) > maxTextBytes:
		return errors.New("info.remote.endpoint is not a URL")
	case remote.KeyHeader != "" && (!isHeaderName(remote.KeyHeader) || isTransportHeader(remote.KeyHeader)):
		return fmt.Errorf("info.remote.key_header %.80q cannot carry a key", remote.KeyHeader)
	case !isHeaderValue(remote.KeyPrefix) || len(remote.KeyPrefix) > maxIDBytes:
		return errors.New("info.remote.key_prefix is not short, printable ASCII")
	case remote.KeyEnv != "" && !isID(remote.KeyEnv):
		return notID("info.remote.key_env", remote.KeyEnv)
	case remote.RequestsPerMinute < 0:
		return errors.New("info.remote.requests_per_minute is negative")
	case remote.TimeoutSeconds < 0 || remote.TimeoutSeconds > maxTimeoutSeconds:
		return fmt.Errorf("info.remote.timeout_seconds must be from 0 to %d", maxTimeoutSeconds)
	}
	return nil
}
