// Package tokens says who may do what on a server.
//
// Tokens come from the environment and from a file with one on each line:
// its role, its secret and, if it is bound to one, a name.
package tokens

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// A Role is a set of rights. Each role has those of the one before.
type Role int

// The roles.
const (
	// Agent checks URLs, and waits for answers.
	Agent Role = iota + 1
	// Harness also says where links came from, and which agent is asking.
	Harness
	// Approver also answers requests and reads the log.
	Approver
)

// Roles lists the roles, weakest first.
func Roles() []Role { return []Role{Agent, Harness, Approver} }

// ParseRole is the inverse of [Role.String]. Its error does not repeat the
// text, which may be a secret in the wrong place.
func ParseRole(text string) (Role, error) {
	for _, role := range Roles() {
		if strings.EqualFold(text, role.String()) {
			return role, nil
		}
	}
	return 0, errors.New("the role must be agent, harness or approver")
}

func (r Role) String() string { return [...]string{"none", "agent", "harness", "approver"}[r] }

// Variable names the environment variable that holds the role's token.
func (r Role) Variable() string { return "BELAY_" + strings.ToUpper(r.String()) + "_TOKEN" }

// FromEnv returns the secret in the role's variable, or "".
func (r Role) FromEnv() string { return strings.TrimSpace(os.Getenv(r.Variable())) }

// A Token is a secret and the rights that go with it.
type Token struct {
	Role   Role
	Secret string
	// Name binds the token to one agent. An approver's is the person's name in the log.
	Name string
}

// Agent returns the one agent that t can act for, or "" if it is not bound.
func (t Token) Agent() string {
	if t.Role == Approver {
		return ""
	}
	return t.Name
}

// A Ring holds the tokens that a server accepts. It is safe for concurrent use.
type Ring struct {
	path      string
	minSecret int
	// reloading keeps a slow read from bringing back a token that a later one revoked.
	reloading sync.Mutex
	// The keys are digests, so that the time of a look-up tells nothing of a secret.
	current atomic.Pointer[map[[sha256.Size]byte]Token]
}

// Open reads the environment and the file at path. It first adds a token to the
// file for each role that has none. A secret shorter than minSecret is an error,
// now and at each reload.
func Open(path string, minSecret int) (*Ring, error) {
	for _, role := range Roles() {
		if _, err := Issue(path, role, ""); err != nil {
			return nil, err
		}
	}
	r := &Ring{path: path, minSecret: minSecret}
	return r, r.Reload()
}

// Reload reads the tokens again. If it fails, the last good ones stay in force.
func (r *Ring) Reload() error {
	r.reloading.Lock()
	defer r.reloading.Unlock()
	all, err := read(r.path)
	if err != nil {
		return err
	}
	byDigest := map[[sha256.Size]byte]Token{}
	for _, t := range all {
		if len(t.Secret) < r.minSecret {
			return fmt.Errorf("the %s's token could be guessed: beyond loopback it needs %d characters or more", t.Role, r.minSecret)
		}
		digest := sha256.Sum256([]byte(t.Secret))
		if other, taken := byDigest[digest]; taken && other != t {
			return fmt.Errorf("two tokens (%s and %s) have the same secret; each needs its own", other.Role, t.Role)
		}
		byDigest[digest] = t
	}
	r.current.Store(&byDigest)
	return nil
}

// Find returns the token with the given secret. It looks in the file for one that
// it does not know, so that a token works as soon as it is issued.
func (r *Ring) Find(secret string) (Token, bool) {
	digest := sha256.Sum256([]byte(secret))
	t, ok := (*r.current.Load())[digest]
	if !ok && strings.HasPrefix(secret, secretPrefix) && r.Reload() == nil {
		t, ok = (*r.current.Load())[digest]
	}
	return t, ok
}

// FindFunc returns a token for which match is true.
func (r *Ring) FindFunc(match func(Token) bool) (Token, bool) {
	for _, t := range *r.current.Load() {
		if match(t) {
			return t, true
		}
	}
	return Token{}, false
}

// read returns the tokens in force. A variable replaces the file's unbound token
// of its role, so that setting it retires the generated one.
func read(path string) ([]Token, error) {
	_, all, err := readFile(path)
	for _, role := range Roles() {
		if secret := role.FromEnv(); secret != "" {
			all = slices.DeleteFunc(all, func(t Token) bool { return t.Role == role && t.Name == "" })
			all = append(all, Token{Role: role, Secret: secret})
		}
	}
	return all, err
}

// SameName compares agents' names as the configuration does.
func SameName(a, b string) bool {
	return strings.ToLower(a) == strings.ToLower(b) //nolint:staticcheck // EqualFold also joins names that pick different policies
}
