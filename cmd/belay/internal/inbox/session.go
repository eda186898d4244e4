package inbox

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/belay/belay/cmd/belay/internal/tokens"
)

// A session lives in its cookie, signed with the approver's token. So it holds
// on every server that has the token, and ends when that is revoked.
//
// A cookie alone can only read. Browsers send it to every port of a host, so on
// localhost a server that an agent started could collect it. Each form must also
// carry a key that the browser made at sign-in and keeps for this origin alone,
// which is the defence against forged requests too.
type session struct {
	token     tokens.Token
	keyDigest string
}

const (
	cookieName  = "belay_session"
	sessionLife = 30 * 24 * time.Hour
	minKey      = 32
)

func digest(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:])
}

// cookie returns the cookie's value for a session that ends at a Unix time.
func (s session) cookie(ends int64) string {
	claims := strconv.FormatInt(ends, 10) + "." + s.keyDigest
	mac := hmac.New(sha256.New, []byte(s.token.Secret))
	mac.Write([]byte("belay session " + claims))
	return claims + "." + hex.EncodeToString(mac.Sum(nil))
}

func (in *inbox) session(r *http.Request) (s session, ok bool) {
	cookie, err := r.Cookie(cookieName)
	if err != nil {
		return s, false
	}
	parts := strings.Split(cookie.Value, ".")
	ends, err := strconv.ParseInt(parts[0], 10, 64)
	if err != nil || len(parts) != 3 || time.Now().Unix() >= ends {
		return s, false
	}
	s.keyDigest = parts[1]
	s.token, ok = in.tokens.FindFunc(func(t tokens.Token) bool {
		return t.Role == tokens.Approver && hmac.Equal([]byte(session{t, s.keyDigest}.cookie(ends)), []byte(cookie.Value))
	})
	return s, ok
}

func setCookie(w http.ResponseWriter, r *http.Request, value string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName, Value: value, Path: "/", MaxAge: int(life.Seconds()), HttpOnly: true,
		// Strict would ask for the token again after every link from a notification.
		SameSite: http.SameSiteLaxMode,
		// Behind a proxy that ends TLS, only the browser knows the scheme.
		Secure: r.TLS != nil || strings.HasPrefix(r.Header.Get("Origin"), "https://"),
	})
}

// action guards a form's handler.
func (in *inbox) action(do func(http.ResponseWriter, *http.Request, session)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s, ok := in.session(r); ok && digest(r.PostFormValue("key")) == s.keyDigest {
			do(w, r, s)
			return
		}
		in.askForToken(w, http.StatusForbidden, r.PostFormValue("back"), "Nothing was changed. Sign in, then try again.")
	})
}

func (in *inbox) loginForm(w http.ResponseWriter, r *http.Request) {
	in.askForToken(w, http.StatusOK, r.URL.Query().Get("back"), "")
}

func (in *inbox) askForToken(w http.ResponseWriter, status int, back, problem string) {
	in.render(w, status, "Login", &page{Title: "Sign in", Path: ownPath(back), Problem: problem})
}

func (in *inbox) login(w http.ResponseWriter, r *http.Request) {
	token, _ := in.tokens.Find(strings.TrimSpace(r.PostFormValue("token")))
	key, back := r.PostFormValue("key"), r.PostFormValue("back")
	switch {
	case token.Role != tokens.Approver:
		in.askForToken(w, http.StatusForbidden, back, "That is not an approver's token.")
	case len(key) < minKey:
		in.askForToken(w, http.StatusBadRequest, back, "The inbox needs JavaScript and local storage.")
	default:
		setCookie(w, r, session{token, digest(key)}.cookie(time.Now().Add(sessionLife).Unix()), sessionLife)
		http.Redirect(w, r, ownPath(back), http.StatusSeeOther)
	}
}

func logout(w http.ResponseWriter, r *http.Request, _ session) {
	setCookie(w, r, "", -time.Second)
	w.Header().Set("Clear-Site-Data", `"storage"`)
	http.Redirect(w, r, "/login", http.StatusSeeOther)
}

// person returns the name that the log gives to s.
func (s session) person() string { return cmp.Or(s.token.Name, "approver") }

// ownPath returns path if it is one of the inbox's pages, and the first page if
// not, so that no link can use a redirect of ours to lead elsewhere.
func ownPath(path string) string {
	if id, ok := strings.CutPrefix(path, "/requests/"); ok && id != "" {
		return "/requests/" + url.PathEscape(id)
	}
	if path == "/grants" || path == "/activity" || path == "/health" {
		return path
	}
	return "/"
}
